import { createParser } from 'eventsource-parser';
import { create } from 'zustand';
import {
  HEARTBEAT_MS,
  pushSchema,
  type CallInput,
  type CallName,
  type CallOutput,
  type Push,
} from '../../shared/api/contract.ts';
import { isJsonObject } from '../../shared/json.ts';

const TOKEN_KEY = 'loopscope.token';
const RECONNECT_DELAY_MS = 500;
const LONGEST_SILENCE_MS = 3 * HEARTBEAT_MS;

/** `locked` means that the core does not know this page's token. */
export type Connection = 'connecting' | 'connected' | 'lost' | 'locked';

export const useConnection = create<{ connection: Connection }>(() => ({
  connection: 'connecting',
}));

/** Moves the token out of the address, so that a copied link or a screenshot does not carry it. */
export function takeTokenFromAddress(): void {
  const token = new URLSearchParams(location.hash.slice(1)).get('token');
  if (token === null) return;
  localStorage.setItem(TOKEN_KEY, token);
  history.replaceState(null, '', location.pathname + location.search);
}

function authorization(): Record<string, string> {
  return { authorization: `Bearer ${localStorage.getItem(TOKEN_KEY) ?? ''}` };
}

/** Throws the core's own words if it refuses. */
export async function post(
  path: string,
  body: string | Blob,
  signal: AbortSignal | null = null,
): Promise<Response> {
  const type = typeof body === 'string' ? 'application/json' : 'application/octet-stream';
  const response = await fetch(`/api/${path}`, {
    method: 'POST',
    headers: { ...authorization(), 'content-type': type },
    body,
    signal,
  }).catch((cause: unknown) => {
    throw new Error('Loopscope is not answering. Start it again, and this page will reconnect.', {
      cause,
    });
  });
  if (response.ok) return response;
  const refusal: unknown = await response.json().catch(() => null);
  throw new Error(
    isJsonObject(refusal) ? String(refusal.error) : `Loopscope answered ${response.status}.`,
  );
}

export async function call<Name extends CallName>(
  name: Name,
  input: CallInput<Name>,
): Promise<CallOutput<Name>> {
  return (await post(name, JSON.stringify(input))).json();
}

export async function readEvents(
  { body }: Response,
  onData: (data: string) => void,
): Promise<void> {
  if (!body) return;
  const parser = createParser({ onEvent: ({ data }) => onData(data) });
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    parser.feed(chunk.value);
  }
}

/** A tunnel or a sleeping machine can drop a stream without ending it, so silence ends it too. */
async function readPushes(onPush: (push: Push) => void): Promise<Connection> {
  const stream = new AbortController();
  let silence: ReturnType<typeof setTimeout> | undefined;
  function awaitNext(): void {
    clearTimeout(silence);
    silence = setTimeout(() => stream.abort(), LONGEST_SILENCE_MS);
  }
  try {
    awaitNext();
    const response = await fetch('/api/events', {
      headers: authorization(),
      signal: stream.signal,
    });
    if (response.status === 401) return 'locked';
    if (!response.ok || !response.body) return 'lost';
    useConnection.setState({ connection: 'connected' });
    await readEvents(response, (data) => {
      awaitNext();
      onPush(pushSchema.parse(JSON.parse(data)));
    });
    return 'lost';
  } finally {
    clearTimeout(silence);
    stream.abort();
  }
}

function nextTry(connection: Connection): Promise<unknown> {
  return new Promise((resolve) => {
    if (connection === 'locked') addEventListener('hashchange', resolve, { once: true });
    else setTimeout(resolve, RECONNECT_DELAY_MS);
  });
}

/** Listens for as long as the page is open, across restarts of the core. */
export async function listen(onPush: (push: Push) => void): Promise<never> {
  for (;;) {
    const connection = await readPushes(onPush).catch((): Connection => 'lost');
    useConnection.setState({ connection });
    await nextTry(connection);
    takeTokenFromAddress();
  }
}
