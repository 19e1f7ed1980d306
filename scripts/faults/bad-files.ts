import assert from 'node:assert/strict';
import { readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import Sqlite from 'better-sqlite3';
import { databasePath, openDatabase } from '../../src/main/store/database.ts';
import { MIGRATIONS } from '../../src/main/store/migrations.ts';
import { EXAMPLE_AGENT, SAMPLE } from './workloads.ts';
import { scratch } from './check-folder.ts';
import { SERVE, succeed } from './product.ts';
import { requireRefused, requireTapForwards } from './refusals.ts';

const DAMAGED = /loopscope\.db is damaged/;

export function overwrite(home: string, from: number, to?: number): void {
  const bytes = readFileSync(databasePath(home));
  writeFileSync(databasePath(home), bytes.fill('junk', from, to));
}

function replaceWithForeign(home: string): void {
  rmSync(databasePath(home));
  new Sqlite(databasePath(home))
    .exec('CREATE TABLE recipes (name); PRAGMA user_version = 7')
    .close();
}

export const BAD_FILES: [name: string, cause: RegExp, spoil: (home: string) => void][] = [
  ['has a damaged header', DAMAGED, (home) => overwrite(home, 0, 100)],
  ['has damaged pages', DAMAGED, (home) => overwrite(home, 8192)],
  ['is cut short', DAMAGED, (home) => truncateSync(databasePath(home), 30_000)],
  ['is not SQLite', DAMAGED, (home) => writeFileSync(databasePath(home), 'Dear diary')],
  ["is another program's", /is not a Loopscope database/, replaceWithForeign],
  ['is newer', /newer Loopscope/, (home) => openDatabase(home, [...MIGRATIONS, '']).close()],
];

/** Each command that reads or writes says why it cannot, and the file stays as it is. */
export async function checkBadFile([, cause, spoil]: (typeof BAD_FILES)[number]): Promise<void> {
  using folder = scratch();
  const place = { home: folder.path };
  await succeed(place, 'import', SAMPLE);
  spoil(place.home);
  const before = readFileSync(databasePath(place.home));
  for (const args of [['ls'], ['import', SAMPLE], ['run', EXAMPLE_AGENT, 'Hi'], SERVE]) {
    await requireRefused(place, cause, ...args);
  }
  await requireTapForwards(place, cause);
  assert(readFileSync(databasePath(place.home)).equals(before), 'The file was changed.');
}
