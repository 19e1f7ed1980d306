import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { pipeline, type Readable } from 'node:stream';
import { json } from 'node:stream/consumers';
import { createParser } from 'eventsource-parser';
import { isJsonObject } from '../../shared/json.ts';
import type { CoreAddress } from '../server/address.ts';

interface Exchange {
  path: string;
  /** Posted as it is read. */
  body?: Readable;
  signal: AbortSignal;
  onData(data: string): void;
}

/** Reads a route's events to their end. `fetch` would keep all of the body, and time out. */
export async function readCoreEvents(
  { origin, token }: CoreAddress,
  { path, body, signal, onData }: Exchange,
): Promise<void> {
  const asking = request(`${origin}/api/${path}`, {
    method: body ? 'POST' : 'GET',
    headers: { authorization: `Bearer ${token}` },
    signal,
  });
  // A failure shows below, as one of the request or of its response.
  asking.on('error', () => {});
  if (body) pipeline(body, asking, () => {});
  else asking.end();

  const [response] = (await once(asking, 'response')) as [IncomingMessage];
  if (response.statusCode !== 200) {
    const refusal = await json(response).catch(() => null);
    throw new Error(
      isJsonObject(refusal) ? String(refusal.error) : `Loopscope answered ${response.statusCode}.`,
    );
  }
  const parser = createParser({ onEvent: ({ data }) => onData(data) });
  for await (const text of response.setEncoding('utf8')) parser.feed(text);
}
