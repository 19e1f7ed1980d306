import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pythonIn, provideEnvironment } from '../../scripts/python/environment.ts';
import { startChild } from '../../src/main/children/child.ts';
import { waitAtMost } from '../../src/main/children/wait.ts';
import { until } from '../timing.ts';

const START_LIMIT_MS = 180_000;
const STOP_LIMIT_MS = 20_000;
const RETRY_MS = 100;
const RETRIES = 3000;
const BUSY = new Set([429, 503]);
const LOG_KEPT = 2000;

export const LOOPBACK = '127.0.0.1';

export interface Package {
  name: string;
  /** Before raising it, check in the new source that the settings still keep it offline. */
  version: string;
  /** Versions of its dependencies, where the newest do not work. */
  pins?: string[];
}

/** The interpreter of an environment that has only this package. */
async function providePackage({ name, version, pins = [] }: Package): Promise<string> {
  return pythonIn(await provideEnvironment(`${name}-${version}`, `${name}==${version}`, ...pins));
}

export async function freePort(): Promise<number> {
  const server = createServer();
  await once(server.listen(0, LOOPBACK), 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

interface Launch {
  package: Package;
  args: string[];
  env: Record<string, string>;
  folder: string;
  /** Answers 200 once it is ready. */
  healthUrl: string;
}

/**
 * It gets a home and a PATH of its own, so that it finds none of the user's settings or programs.
 * With `docker` on its PATH, MLflow would ask the daemon for containers to remove.
 */
export async function startPeer({ package: peer, args, env, folder, healthUrl }: Launch) {
  const [python, home] = [await providePackage(peer), join(folder, 'home')];
  mkdirSync(home, { recursive: true });
  const child = await startChild({
    command: python,
    args,
    env: { ...env, HOME: home, TMPDIR: home, PATH: dirname(python), DO_NOT_TRACK: 'true' },
    baseFolder: folder,
  });
  let [log, ended] = ['', ''];
  for (const output of [child.stdout, child.stderr]) {
    output.on('data', (text) => (log = `${log}${text}`.slice(-LOG_KEPT)));
  }
  void child.ended.then((how) => (ended = how));
  async function isReady(): Promise<boolean> {
    if (ended) throw new Error(`${peer.name} ${ended} before it was ready:\n${log}`);
    return (await fetch(healthUrl).catch(() => null))?.ok ?? false;
  }
  if (!(await until(isReady, START_LIMIT_MS))) {
    await child.end();
    throw new Error(`${peer.name} did not start:\n${log}`);
  }
  async function stop(): Promise<void> {
    child.signal('SIGTERM');
    await waitAtMost(STOP_LIMIT_MS, child.exit);
    await child.end();
  }
  return { pid: child.pid, stop };
}

/** Asks again while the answer is "busy", as an OTLP exporter does. */
async function post(url: string, headers: Record<string, string>, body: RequestInit['body']) {
  for (let attempt = 0; ; attempt++) {
    const response = await fetch(url, { method: 'POST', headers, body });
    const text = await response.text();
    if (response.ok) return text;
    if (!BUSY.has(response.status) || attempt === RETRIES) {
      throw new Error(`${url} answered ${response.status}: ${text}`);
    }
    await sleep(RETRY_MS);
  }
}

export async function postJson<Answer>(url: string, body: unknown): Promise<Answer> {
  return JSON.parse(await post(url, { 'content-type': 'application/json' }, JSON.stringify(body)));
}

export async function postTraces(origin: string, body: Uint8Array<ArrayBuffer>, headers = {}) {
  await post(`${origin}/v1/traces`, { ...headers, 'content-type': 'application/x-protobuf' }, body);
}
