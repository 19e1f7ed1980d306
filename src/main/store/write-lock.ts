import { statSync } from 'node:fs';
import type Sqlite from 'better-sqlite3';
import { errorCode } from '../files/text-file.ts';

export const BUSY_TIMEOUT_MS = 30_000;
const RETRY_MS = 1;

const sleeper = new Int32Array(new SharedArrayBuffer(4));

/** Blocks this thread. */
export const pause = (ms: number): void => void Atomics.wait(sleeper, 0, 0, ms);

/** A holder that still adds to the log is at work, and is waited for however long that takes. */
function isHopeless({ name }: Sqlite.Database, askedAt: number): boolean {
  if (performance.now() - askedAt < BUSY_TIMEOUT_MS) return false;
  const writtenAt = statSync(`${name}-wal`, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return Math.abs(Date.now() - writtenAt) > BUSY_TIMEOUT_MS;
}

/**
 * Runs `work` in an immediate transaction. SQLite's own wait looks ever more rarely, in the end ten
 * times a second, and so misses the short gaps that an import leaves between its transactions.
 */
export function withWriteLock(
  connection: Sqlite.Database,
  transaction: Sqlite.Transaction<(work: () => unknown) => unknown>,
  work: () => unknown,
): unknown {
  if (connection.inTransaction) return transaction(work);
  const askedAt = performance.now();
  let hasLock = false;
  const begun = () => {
    hasLock = true;
    return work();
  };
  connection.exec('PRAGMA busy_timeout = 0');
  try {
    for (;;) {
      try {
        return transaction.immediate(begun);
      } catch (error) {
        const isTaken = !hasLock && errorCode(error).startsWith('SQLITE_BUSY');
        if (!isTaken || isHopeless(connection, askedAt)) throw error;
        pause(RETRY_MS);
      }
    }
  } finally {
    connection.exec(`PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}`);
  }
}
