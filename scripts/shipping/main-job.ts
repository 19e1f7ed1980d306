import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { say, SetupError } from '../../bin/launcher/messages.js';
import { readIfPresent } from '../../bin/launcher/paths.js';
import type { Command } from '../../bin/launcher/programs.js';
import type { Child } from '../../src/main/children/child.ts';
import { electronFlags } from '../../src/main/cli/electron-binary.ts';
import { providePython } from '../python/environment.ts';
import type { User } from './user.ts';

const PROMPT = 'Should I bring an umbrella in Tokyo?';
const WINDOW_PATIENCE_MS = 120_000;
const POLL_MS = 100;

export const WINDOW_FLAGS = [...electronFlags(), '--disable-background-networking'];

/** A copy of Loopscope as a user gets it. */
export interface Shipped {
  /** Holds `out` and `resources`. */
  folder: string;
  cli: Command;
  cliEnv?: Record<string, string>;
  /** The command that opens a file in the window. Null when no window can be opened here. */
  window: Command | null;
  /** Whether the window's Electron is new enough to run the core itself. */
  hasOwnCore: boolean;
}

async function failureOf(child: Child, what: string): Promise<never> {
  const log = await text(child.stderr);
  throw new SetupError(`${what} ${await child.ended}.\n${log}`);
}

/** Returns the path of an exported trace. */
async function checkCommands(user: User, { folder, cli, cliEnv }: Shipped): Promise<string> {
  const example = (name: string) => join(folder, 'resources', 'examples', name);
  const loopscope = (...args: string[]) => user.run([...cli, ...args], cliEnv);
  const json = async (...args: string[]) => JSON.parse(await loopscope(...args, '--json'));

  const { id, toolCalls } = await json('run', example('weather.agent.json'), PROMPT);
  assert.partialDeepStrictEqual(toolCalls, [{ name: 'search_web', status: 'ok' }]);
  const edit = ['--edits', example('weather.edits.json'), '--temperature', '0.7'];
  const trial = await json('try', id, '--call', '1', '--expect', 'get_weather', ...edit);
  assert.equal(trial.verdict, 'better');
  say('A run and a trial work.');

  await loopscope('export', id, '--as', 'html', '-o', 'trace.html');
  const viewerLength = readFileSync(join(folder, 'out', 'viewer', 'viewer.js')).length;
  assert.ok(readFileSync(user.path('trace.html')).length > viewerLength / 4, 'It lacks a viewer.');
  await loopscope('export', id, '-o', 'trace.loopscope');
  say('The exports work.');

  const python = { path: example('tools/library.py'), python: await providePython() };
  const agent = { model: { api: 'builtin' }, toolFiles: [example('tools/fees.ts'), python] };
  writeFileSync(user.path('agent.json'), JSON.stringify(agent));
  const fee = await json('run', 'agent.json', 'Work out the fee for a book 4 days overdue');
  assert.partialDeepStrictEqual(fee.toolCalls, [{ name: 'late_fee', status: 'ok' }]);
  say('TypeScript and Python tool files work.');
  return user.path('trace.loopscope');
}

async function checkPage(serve: Child): Promise<void> {
  const ready = once(createInterface(serve.stdout), 'line');
  const [line] = await Promise.race([ready, failureOf(serve, 'serve')]);
  const { origin, token } = JSON.parse(line);
  const get = async (path: string) => {
    const headers = { authorization: `Bearer ${token}` };
    const response = await fetch(new URL(path, origin), { headers });
    assert.equal(response.status, 200, path);
    return response.text();
  };
  await get('/api/health');
  const assets = [...(await get('/')).matchAll(/"([^"]*assets\/[^"]+)"/g)];
  assert.ok(assets.length > 0, 'The page names no script.');
  for (const [, path = ''] of assets) await get(path);
  say('The page is served.');
}

/** A file joins the recent ones only once the page has loaded. */
async function checkWindow(user: User, command: Command, file: string): Promise<void> {
  const window = await user.start([...command, file]);
  window.stdout.resume();
  const failure = failureOf(window, 'The window');
  const recentFiles = (): string[] =>
    JSON.parse(readIfPresent(join(user.home, 'window', 'state.json')) ?? '{}').recentFiles ?? [];
  try {
    const deadline = performance.now() + WINDOW_PATIENCE_MS;
    while (!recentFiles().includes(file)) {
      // Ending it brings out its log.
      if (performance.now() > deadline) await window.end();
      await Promise.race([sleep(POLL_MS), failure]);
    }
  } finally {
    failure.catch(() => {});
    await window.end();
  }
  say('The window opens a file.');
}

/** Does the first fix, and opens the app, with nothing from the checkout. */
export async function checkMainJob(user: User, shipped: Shipped): Promise<void> {
  const file = await checkCommands(user, shipped);
  const serve = await user.start(
    [...shipped.cli, 'serve', '--port', '0', '--no-open', '--json'],
    shipped.cliEnv,
  );
  try {
    await checkPage(serve);
    if (shipped.hasOwnCore) await serve.end();
    if (shipped.window) await checkWindow(user, shipped.window, file);
    else say('Leaving out the window: it needs a display and an Electron binary.');
  } finally {
    await serve.end();
  }
}
