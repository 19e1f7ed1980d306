import { statfsSync, statSync } from 'node:fs';
import { formatBytes, plural } from '../../shared/text.ts';
import { MEGABYTE } from '../files/text-file.ts';
import { findRunningCore } from '../server/address.ts';
import { databasePath, explainDatabaseError, openDatabase } from '../store/database.ts';
import { check, passed, warned, type Check } from './check.ts';

const LOW_SPACE_BYTES = 200 * MEGABYTE;

/** The launcher has refused an old Node by now. What can still fail is the native module. */
export function checkNode(): Promise<Check> {
  return check('Node', async () => {
    const { default: Sqlite } = await import('better-sqlite3');
    const connection = new Sqlite(':memory:');
    try {
      connection.exec('CREATE VIRTUAL TABLE probe USING fts5(text)');
      const version = connection.prepare('SELECT sqlite_version()').pluck().get();
      return passed(
        `${process.versions.node} with SQLite ${String(version)}, at ${process.execPath}`,
      );
    } finally {
      connection.close();
    }
  });
}

/** Reads every page, and takes the write lock. Returns the number of traces. */
function examineDatabase(home: string): number {
  const database = openDatabase(home);
  try {
    const verdict = database.get<{ quick_check: string }>('PRAGMA quick_check(1)')?.quick_check;
    if (verdict !== 'ok') throw Object.assign(new Error(verdict), { code: 'SQLITE_CORRUPT' });
    return database.write(
      () => database.get<{ count: number }>('SELECT count(*) AS count FROM traces')?.count ?? 0,
    );
  } finally {
    database.close();
  }
}

export function checkDataFolder(home: string): Promise<Check> {
  return check('Data folder', () => {
    let traces: number;
    try {
      traces = examineDatabase(home);
    } catch (error) {
      throw explainDatabaseError(error, home);
    }
    const { bavail, bsize } = statfsSync(home);
    // While the app runs, the latest writes are in the log.
    const bytesOf = (ending: string) =>
      statSync(databasePath(home) + ending, { throwIfNoEntry: false })?.size ?? 0;
    const size = formatBytes(bytesOf('') + bytesOf('-wal'));
    const facts = `${home}: ${plural(traces, 'trace')} in ${size}, ${formatBytes(bavail * bsize)} free`;
    return bavail * bsize < LOW_SPACE_BYTES
      ? warned(`${facts}. The disk is nearly full.`)
      : passed(facts);
  });
}

export function checkApp(home: string): Promise<Check> {
  return check('App', async () => {
    const core = await findRunningCore(home);
    return passed(core ? `Running at ${core.origin}` : 'Not running. Commands do not need it.');
  });
}
