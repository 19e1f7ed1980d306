import assert from 'node:assert/strict';
import { existsSync, mkdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import Sqlite from 'better-sqlite3';
import { backupPath } from '../../src/main/store/backup.ts';
import { databasePath, openDatabase } from '../../src/main/store/database.ts';
import { MIGRATIONS } from '../../src/main/store/migrations.ts';
import { checkFolder, checkIntegrity, lengthsOf, requireKept } from './check-folder.ts';
import { BALLAST, NEXT_MIGRATIONS } from './heavy-migration.ts';
import type { Kill, Round } from './kill-rounds.ts';
import { startScript, succeed } from './product.ts';
import { SAMPLE } from './workloads.ts';

const SCRIPT = join(import.meta.dirname, 'heavy-migration.ts');

function readValues(path: string, sql: string): unknown[] {
  const db = new Sqlite(path);
  try {
    return db.prepare(sql).pluck().all();
  } finally {
    db.close();
  }
}

/** Says whether the kill came before the database was open. */
async function killOpening(home: string, to: string, hasBegun: () => boolean, delayMs: number) {
  await using child = startScript({ home }, SCRIPT, to);
  await child.waitFor('it began', hasBegun, 1);
  if (delayMs > 0) await sleep(delayMs);
  await child.kill();
  return child.output.stdout === '';
}

export const killCreation: Kill = async (round) => {
  const home = join(round.home, 'fresh');
  const path = databasePath(home);
  if (!(await killOpening(home, 'first', () => existsSync(path), round.below(12)))) return null;
  await succeed({ home }, 'import', SAMPLE);
  assert.deepEqual(lengthsOf(await checkFolder(home)), lengthsOf(round.earlier));
  assert.deepEqual(readValues(path, 'PRAGMA auto_vacuum'), [2]);
  return 0;
};

async function checkUnmigrated(home: string, { earlier }: Round): Promise<void> {
  requireKept(await checkFolder(home), earlier);
  assert.deepEqual(readValues(databasePath(home), 'SELECT DISTINCT migrated FROM ballast'), [0]);
}

async function killUpgrade(round: Round, phase: 'backup' | 'migration') {
  const { home } = round;
  const path = databasePath(home);
  const backup = backupPath(path, MIGRATIONS.length);
  new Sqlite(path).exec(BALLAST).close();
  const hasBegun = () => existsSync(backup) || (phase === 'backup' && existsSync(`${backup}.tmp`));
  await killOpening(home, 'next', hasBegun, round.below(phase === 'backup' ? 15 : 60));

  const reached = existsSync(backup) ? 'migration' : 'backup';
  if (reached === 'migration') checkIntegrity(backup);
  const isMigrated = readValues(path, 'PRAGMA user_version')[0] === NEXT_MIGRATIONS.length;
  if (!isMigrated) await checkUnmigrated(home, round);

  openDatabase(home, NEXT_MIGRATIONS).close();
  checkIntegrity(path);
  assert.deepEqual(readValues(path, 'SELECT DISTINCT migrated FROM ballast'), [1]);
  assert(!existsSync(`${backup}.tmp`), 'Half a backup was left behind.');
  const restored = join(home, 'restored');
  mkdirSync(restored);
  renameSync(backup, databasePath(restored));
  await checkUnmigrated(restored, round);
  return isMigrated || reached !== phase ? null : 0;
}

export const killBackup: Kill = (round) => killUpgrade(round, 'backup');
export const killMigration: Kill = (round) => killUpgrade(round, 'migration');
