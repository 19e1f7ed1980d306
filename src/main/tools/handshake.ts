import { Client, ProtocolError, SdkHttpError } from '@modelcontextprotocol/client';
import type { ServerSettings } from '../../shared/agent/agent.ts';
import { VERSION } from '../version.ts';
import type { ServerRequests } from './asks/server-requests.ts';
import { DISCOVERY_LIMIT_MS, MAX_TIMER_MS } from './limits.ts';
import type { Link } from './links/link.ts';
import { sendingStep } from './traffic.ts';

const CLIENT_INFO = { name: 'loopscope', version: VERSION };
/** By the second probe the server has answered something, so it is no longer starting. */
const SECOND_PROBE_WAIT_MS = DISCOVERY_LIMIT_MS / 10;

export interface Greeting {
  knownLegacy: boolean;
  type: ServerSettings['type'];
  requests: ServerRequests;
}

/** A null wait skips the probe. */
type Connect = (probeWaitMs: number | null) => Promise<Client>;

function newClient(requests: ServerRequests, probeWaitMs: number | null): Client {
  const client = new Client(CLIENT_INFO, {
    capabilities: requests.capabilities,
    versionNegotiation:
      probeWaitMs === null
        ? { mode: 'legacy' }
        : { mode: 'auto', probe: { timeoutMs: probeWaitMs } },
    // Loopscope makes the rounds itself, to record each under its call.
    inputRequired: { autoFulfill: false },
  });
  // The SDK's handlers for each method would refuse a whole form for one odd field.
  client.fallbackRequestHandler = ({ method, params = {} }, { mcpReq }) =>
    requests.answer({ method, params, step: sendingStep(), withdrawn: mcpReq.signal });
  return client;
}

function hasStatus(error: unknown, ...statuses: number[]): boolean {
  return error instanceof SdkHttpError && statuses.includes(error.data.status);
}

function isHandshakeRefused(error: unknown): boolean {
  return error instanceof ProtocolError || hasStatus(error, 400);
}

async function probeFirst(connect: Connect, probeWaitMs: number): Promise<Client> {
  try {
    return await connect(probeWaitMs);
  } catch (error) {
    if (hasStatus(error, 401, 403) || isHandshakeRefused(error)) throw error;
    // The probe itself may be what broke the server.
    return connect(null);
  }
}

/**
 * Silence cannot tell a server that ignores the probe from one that is still starting, so
 * `initialize` soon follows. A slow modern server refuses that, and is probed again.
 */
async function findEra(connect: Connect, link: Link, knownLegacy: boolean): Promise<Client> {
  try {
    return await (knownLegacy ? connect(null) : probeFirst(connect, link.probeWaitMs));
  } catch (error) {
    if (!isHandshakeRefused(error)) throw error;
    return connect(SECOND_PROBE_WAIT_MS);
  }
}

/** Connects in whichever era the server speaks, and over SSE if it speaks nothing newer. */
export async function shakeHands(link: Link, greeting: Greeting): Promise<Client> {
  const { knownLegacy, type, requests } = greeting;
  const connect: Connect = async (probeWaitMs) => {
    const client = newClient(requests, probeWaitMs);
    await client.connect(await link.open(), { timeout: MAX_TIMER_MS });
    return client;
  };
  const overSse = () => {
    link.switchToSse?.();
    return connect(null);
  };
  if (type === 'sse' && link.switchToSse) return overSse();
  try {
    return await findEra(connect, link, knownLegacy);
  } catch (error) {
    if (type !== undefined || !hasStatus(error, 400, 404, 405)) throw error;
    // If that fails too, the first refusal says more about what is wrong.
    return overSse().catch((second: unknown) =>
      Promise.reject(hasStatus(second, 401, 403) ? second : error),
    );
  }
}
