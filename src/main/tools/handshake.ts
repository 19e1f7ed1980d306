import { Client, ProtocolError, SdkHttpError, type Transport } from '@modelcontextprotocol/client';
import { VERSION } from '../version.ts';
import { DISCOVERY_LIMIT_MS, MAX_TIMER_MS } from './limits.ts';
import type { Link } from './link.ts';

const CLIENT_INFO = { name: 'loopscope', version: VERSION };
/** By the second probe the server has answered something, so it is no longer starting. */
const SECOND_PROBE_WAIT_MS = DISCOVERY_LIMIT_MS / 10;

async function connect(transport: Transport, probeWaitMs: number | null): Promise<Client> {
  const client = new Client(CLIENT_INFO, {
    versionNegotiation:
      probeWaitMs === null
        ? { mode: 'legacy' }
        : { mode: 'auto', probe: { timeoutMs: probeWaitMs } },
    // Otherwise the SDK repeats a call whose result asks for input.
    inputRequired: { autoFulfill: false },
  });
  await client.connect(transport, { timeout: MAX_TIMER_MS });
  return client;
}

function isAccessRefused(error: unknown): boolean {
  return error instanceof SdkHttpError && [401, 403].includes(error.data.status);
}

function isHandshakeRefused(error: unknown): boolean {
  return (
    error instanceof ProtocolError || (error instanceof SdkHttpError && error.data.status === 400)
  );
}

async function probeFirst(link: Link): Promise<Client> {
  const transport = await link.open();
  try {
    return await connect(transport, link.probeWaitMs);
  } catch (error) {
    if (isAccessRefused(error) || isHandshakeRefused(error)) throw error;
    // The probe itself may be what broke the server.
    return connect(await link.open(), null);
  }
}

/**
 * Connects in whichever era the server speaks. Silence cannot tell a server that ignores the probe
 * from one that is still starting, so `initialize` soon follows. A slow modern server refuses that,
 * and is probed again.
 */
export async function shakeHands(link: Link, knownLegacy: boolean): Promise<Client> {
  try {
    return await (knownLegacy ? connect(await link.open(), null) : probeFirst(link));
  } catch (error) {
    if (!isHandshakeRefused(error)) throw error;
    return connect(await link.open(), SECOND_PROBE_WAIT_MS);
  }
}
