import { spawn, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { createParser } from 'eventsource-parser';
import { entryPath } from '../../src/main/install-paths.ts';
import type { CoreAddress } from '../../src/main/server/address.ts';
import type { Push } from '../../src/shared/api/contract.ts';
import type { JsonObject } from '../../src/shared/json.ts';
import { tracesRequest } from '../../src/shared/spans/testing/spans.ts';

const PATIENCE_MS = 60_000;

/** Where a command runs, and as whom. */
export interface Place extends Pick<SpawnOptions, 'uid' | 'gid'> {
  home: string;
}

export async function until(
  what: string,
  isTrue: () => unknown,
  { pauseMs = 5, patienceMs = PATIENCE_MS } = {},
): Promise<void> {
  const deadline = performance.now() + patienceMs;
  while (!(await isTrue())) {
    if (performance.now() > deadline) throw new Error(`This never happened: ${what}.`);
    await sleep(pauseMs);
  }
}

/** Disposing of it is `kill -9`. */
export function startScript({ home, ...user }: Place, script: string, ...args: string[]) {
  const env = { ...process.env, LOOPSCOPE_HOME: home, LOOPSCOPE_KEYCHAIN: 'off', NO_COLOR: '1' };
  const child = spawn(process.execPath, [script, ...args], { env, ...user });
  const output = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text));
  const ended = once(child, 'close').then(() => ({ status: child.exitCode, ...output }));
  const hasEnded = () => child.exitCode !== null || child.signalCode !== null;
  async function kill(): Promise<void> {
    child.kill('SIGKILL');
    await ended;
  }
  /** Fails with the process's own words if it ends first. */
  const waitFor = (what: string, isTrue: () => unknown, pauseMs?: number) =>
    until(
      what,
      async () => {
        const wasOver = hasEnded() && (await ended);
        if (await isTrue()) return true;
        if (wasOver) throw new Error(`It ended before ${what}: ${output.stderr}`);
        return false;
      },
      { pauseMs },
    );
  return { child, output, ended, hasEnded, kill, waitFor, [Symbol.asyncDispose]: kill };
}

export type Running = ReturnType<typeof startScript>;

export const start = (place: Place, ...args: string[]): Running =>
  startScript(place, entryPath('cli'), ...args);

/** Runs a command to its end, and kills one that hangs. */
export async function command(place: Place, ...args: string[]) {
  await using running = start(place, ...args);
  await until(`the end of "loopscope ${args[0]}"`, running.hasEnded, { pauseMs: 20 });
  return await running.ended;
}

/** Gives its standard output. */
export async function succeed(place: Place, ...args: string[]): Promise<string> {
  const { status, stdout, stderr } = await command(place, ...args);
  if (status !== 0) throw new Error(`"loopscope ${args[0]}" ended with ${status}: ${stderr}`);
  return stdout;
}

export const SERVE = ['serve', '--port', '0', '--no-open', '--json'];

export async function startApp(place: Place, ...flags: string[]): Promise<Running & CoreAddress> {
  const running = start(place, ...SERVE, ...flags);
  try {
    await running.waitFor('it was ready', () => running.output.stdout.includes('\n'));
    return { ...running, ...JSON.parse(running.output.stdout) };
  } catch (error) {
    await running.kill();
    throw error;
  }
}

export async function postSpans({ origin }: CoreAddress, spans: JsonObject[]) {
  const headers = { 'content-type': 'application/json' };
  const body = JSON.stringify(tracesRequest(spans));
  const response = await fetch(`${origin}/v1/traces`, { method: 'POST', headers, body });
  return { status: response.status, text: await response.text() };
}

const authorized = ({ token }: CoreAddress) => ({ authorization: `Bearer ${token}` });

/** As a file that is dropped on the page. Gives all that the core said. */
export async function upload(core: CoreAddress, body: string): Promise<string> {
  const init = { method: 'POST', headers: authorized(core), body };
  return (await fetch(`${core.origin}/api/import`, init)).text();
}

/** Listens as the page does, until the core is gone. */
export async function listen(core: CoreAddress, onPush: (push: Push) => void): Promise<void> {
  const { body } = await fetch(`${core.origin}/api/events`, { headers: authorized(core) });
  const parser = createParser({ onEvent: ({ data }) => onPush(JSON.parse(data)) });
  const read = async () => {
    for await (const text of body?.pipeThrough(new TextDecoderStream()) ?? []) parser.feed(text);
  };
  read().catch(() => undefined);
}
