import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { callCore } from '../../src/main/server/call-core.ts';
import { backupPath } from '../../src/main/store/backup.ts';
import { databasePath, openDatabase } from '../../src/main/store/database.ts';
import { MIGRATIONS } from '../../src/main/store/migrations.ts';
import { messageOf } from '../../src/shared/errors.ts';
import { checkFolder, requireKept, scratch } from './check-folder.ts';
import { startWatchedApp } from './failing-app.ts';
import { requireSpans } from './kill-rounds.ts';
import { postSpans, SERVE, start, startApp, succeed, type Place } from './product.ts';
import { requireClear, requireRefused, requireTapForwards } from './refusals.ts';
import { conversations, EXAMPLE_AGENT, SAMPLE, spanRequest, startAgent } from './workloads.ts';

const FULL = /the disk is full/;
const READ_ONLY = /read-only|permission was denied/;
/** Root may write anywhere, so its children run as nobody. */
const UNPRIVILEGED = process.getuid?.() === 0 ? { uid: 65_534, gid: 65_534 } : {};

/** This system cannot set the fault up. */
export class LeftOut extends Error {}

function smallDisk() {
  using parts = new DisposableStack();
  const { path } = parts.use(scratch());
  try {
    execFileSync('mount', ['-t', 'tmpfs', '-o', 'size=24m', 'tmpfs', path], { stdio: 'ignore' });
  } catch {
    throw new LeftOut('it needs Linux, and the right to mount a tmpfs');
  }
  parts.defer(() => void execFileSync('umount', [path]));
  const owned = parts.move();
  let fillers = 0;
  return {
    home: join(path, 'home'),
    fill(leftBytes = 0): void {
      const kept = join(path, 'filler-kept');
      writeFileSync(kept, Buffer.alloc(leftBytes));
      const filler = join(path, `filler-${fillers++}`);
      assert.throws(() => writeFileSync(filler, Buffer.alloc(25 * 1024 * 1024)), /ENOSPC/);
      rmSync(kept);
    },
    free(): void {
      for (const name of readdirSync(path)) if (name !== 'home') rmSync(join(path, name));
    },
    protect: () => void execFileSync('mount', ['-o', 'remount,ro', path]),
    [Symbol.dispose]: () => owned.dispose(),
  };
}

async function requireAllRefused(place: Place, cause: RegExp): Promise<void> {
  for (const args of [['import', SAMPLE], ['run', EXAMPLE_AGENT, 'Hi'], SERVE]) {
    await requireRefused(place, cause, ...args);
  }
  await requireTapForwards(place, cause);
}

export async function checkFullDiskAtStart(): Promise<void> {
  using disk = smallDisk();
  const place = { home: disk.home };
  disk.fill();
  await requireAllRefused(place, FULL);
  disk.free();
  await succeed(place, 'import', SAMPLE);
  const earlier = await checkFolder(disk.home);
  disk.fill();
  await requireAllRefused(place, FULL);

  // There is room to open the database, and none for a backup or for the app's own files.
  disk.free();
  disk.fill(32_768);
  assert.throws(() => openDatabase(disk.home, [...MIGRATIONS, '']), FULL);
  assert(!existsSync(backupPath(databasePath(disk.home), MIGRATIONS.length)));
  {
    await using app = await startApp(place);
    assert.equal((await callCore(app, 'traces.list', {})).length, 1);
    requireClear(app.output.stderr, FULL);
  }
  disk.free();
  requireKept(await checkFolder(disk.home), earlier);
}

export async function checkDiskFillingUnderCommands(): Promise<void> {
  using disk = smallDisk();
  using folder = scratch();
  const place = { home: disk.home };
  const file = join(folder.path, 'conversations.jsonl');
  writeFileSync(file, conversations(1, 60));
  disk.fill(1_000_000);
  await requireRefused(place, FULL, 'import', file);
  disk.free();
  await succeed(place, 'import', file);
  const earlier = await checkFolder(disk.home);
  assert.equal([...earlier.values()].filter(({ status }) => status === 'ok').length, 60);

  await using agent = await startAgent(folder.path, Infinity);
  await using run = start(place, 'run', agent.path, 'Go on.');
  await run.waitFor('it called the model', () => agent.requests.length > 2);
  disk.fill();
  await run.waitFor('it stopped', run.hasEnded);
  requireClear((await run.ended).stderr, FULL);
  disk.free();
  requireKept(await checkFolder(disk.home), earlier);
}

export async function checkDiskFillingUnderApp(): Promise<void> {
  using disk = smallDisk();
  using folder = scratch();
  await using agent = await startAgent(folder.path, Infinity);
  await using app = await startWatchedApp({ home: disk.home }, agent);
  const settings = { name: 'Kept', model: agent.settings };
  const { path } = await callCore(app, 'agents.save', { agent: settings });
  const saved = readFileSync(path, 'utf8');
  assert.equal((await postSpans(app, spanRequest(0).spans)).status, 200);
  const { id } = await callCore(app, 'runs.start', { agentPath: agent.path, prompt: 'Go on.' });
  await app.waitFor('it called the model', () => agent.requests.length > 2);

  disk.fill();
  await app.waitFor('the page heard why the run stopped', () => app.faults.length > 0);
  requireClear(app.faults.join(), FULL);
  await app.requireRefusals(FULL);
  const saving = callCore(app, 'agents.save', { path, agent: { ...settings, system: 'Lost' } });
  requireClear(await saving.then(() => 'It was saved.', messageOf), FULL);
  assert.equal(readFileSync(path, 'utf8'), saved);
  await requireRefused({ home: disk.home }, FULL, 'export', id, '-o', path);
  assert.equal(readFileSync(path, 'utf8'), saved);
  assert(!readdirSync(join(path, '..')).some((name) => name.endsWith('.tmp')));

  // With room again, it goes on without a restart.
  disk.free();
  const status = async () => (await callCore(app, 'traces.get', { id }))?.status;
  await app.waitFor('the run was closed', async () => (await status()) === 'interrupted', 50);
  assert.equal((await postSpans(app, spanRequest(99).spans)).status, 200);
  await requireSpans(app, [spanRequest(0), spanRequest(99)]);
  await app.proxy('Recorded again');
  const recorded = () => callCore(app, 'traces.list', { search: '"recorded again"' });
  await app.waitFor('the proxy recorded', async () => (await recorded()).length === 1, 50);
  await callCore(app, 'traces.delete', { id });
  await app.kill();
  await checkFolder(disk.home);
}

export async function checkReadOnlyDisk(): Promise<void> {
  using disk = smallDisk();
  await succeed({ home: disk.home }, 'import', SAMPLE);
  disk.protect();
  await requireAllRefused({ home: disk.home }, READ_ONLY);
}

export async function checkReadOnlyFolder(): Promise<void> {
  if (process.platform === 'win32') throw new LeftOut('Windows has no mode bits');
  using folder = scratch();
  const home = folder.path;
  await succeed({ home }, 'import', SAMPLE);
  const before = readFileSync(databasePath(home));
  chmodSync(databasePath(home), 0o444);
  chmodSync(home, 0o555);
  try {
    await requireAllRefused({ home, ...UNPRIVILEGED }, READ_ONLY);
    await requireAllRefused({ home: join(home, 'fresh'), ...UNPRIVILEGED }, READ_ONLY);
  } finally {
    chmodSync(home, 0o700);
  }
  assert(readFileSync(databasePath(home)).equals(before), 'The file was changed.');
}
