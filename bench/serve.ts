import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { callCore } from '../src/main/server/call-core.ts';
import { entryPath } from '../src/main/install-paths.ts';
import type { CoreAddress } from '../src/main/server/address.ts';
import { MAX_PAGE_SIZE } from '../src/shared/api/contract.ts';
import type { TraceListing } from '../src/shared/trace/summary.ts';

/** The built `loopscope serve`. Pass it to `callCore`, and its `pid` to `usageOf`. */
export interface Served extends CoreAddress, AsyncDisposable {
  pid: number;
  /** Stops it cleanly, as `await using` does. */
  stop(): Promise<void>;
}

/** Resolves once it has printed its address. `flags` are more of the command's own. */
export async function serve(home: string, ...flags: string[]): Promise<Served> {
  const args = [entryPath('cli'), 'serve', '--port', '0', '--no-open', '--json', ...flags];
  const child = spawn(process.execPath, args, {
    env: { ...process.env, LOOPSCOPE_HOME: home, LOOPSCOPE_KEYCHAIN: 'off' },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exited = once(child, 'exit');
  const { value: line } = await createInterface(child.stdout)[Symbol.asyncIterator]().next();
  if (line === undefined || child.pid === undefined) {
    throw new Error('"loopscope serve" ended before it was ready.');
  }
  async function stop(): Promise<void> {
    child.kill();
    await exited;
  }
  const { url, origin, token }: CoreAddress = JSON.parse(line);
  return { url, origin, token, pid: child.pid, stop, [Symbol.asyncDispose]: stop };
}

export const traceUrl = ({ origin, token }: CoreAddress, traceId: string) =>
  `${origin}/?trace=${traceId}#token=${token}`;

export async function listAll(core: CoreAddress): Promise<TraceListing[]> {
  const traces: TraceListing[] = [];
  for (;;) {
    const query = { limit: MAX_PAGE_SIZE, offset: traces.length };
    const page = await callCore(core, 'traces.list', query);
    traces.push(...page);
    if (page.length < MAX_PAGE_SIZE) return traces;
  }
}

/** Sends one OTLP request in protobuf, and rejects if any of it is refused. */
export async function sendTraces(
  { origin }: CoreAddress,
  body: Uint8Array<ArrayBuffer>,
): Promise<void> {
  const headers = { 'content-type': 'application/x-protobuf' };
  const response = await fetch(`${origin}/v1/traces`, { method: 'POST', headers, body });
  // Only an answer that rejects something has a body.
  const answer = await response.text();
  if (!response.ok || answer) throw new Error(`Loopscope answered ${response.status}: ${answer}`);
}
