import { statfsSync } from 'node:fs';
import { dirname } from 'node:path';
import { errorCode, MEGABYTE } from '../files/text-file.ts';

/** A fault of the file or the disk, not of Loopscope, in words for the user. */
export class DatabaseError extends Error {
  /** SQLite's. */
  readonly code: string;

  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }

  get isDamage(): boolean {
    return /^SQLITE_(CORRUPT|NOTADB)/.test(this.code);
  }
}

const MOVE_IT = 'Restore it from a backup, or move it away to start afresh';
const DAMAGED = `is damaged. ${MOVE_IT}`;
const FULL = 'cannot grow: the disk is full. Free some space, and try again';
const NO_ACCESS = 'Check the permissions, or set LOOPSCOPE_HOME to another folder';

const PROBLEMS: [prefix: string, problem: string][] = [
  ['SQLITE_NOTADB', `is damaged or is not a database. ${MOVE_IT}`],
  ['SQLITE_CORRUPT', DAMAGED],
  ['SQLITE_FULL', FULL],
  ['SQLITE_READONLY_DBMOVED', 'was moved or deleted while it was open. Start Loopscope again'],
  ['SQLITE_READONLY', `cannot be written: it or its folder is read-only. ${NO_ACCESS}`],
  ['SQLITE_CANTOPEN', `cannot be opened: it or its folder is read-only or private. ${NO_ACCESS}`],
  ['SQLITE_IOERR_WRITE', 'cannot be written: the disk is failing, or a quota is used up'],
  ['SQLITE_IOERR', 'cannot be read or written: the disk reported an error'],
  ['SQLITE_BUSY', 'is held by another program. Close that, and try again'],
];

function isDiskFull(path: string): boolean {
  try {
    const { bavail, bsize, files, ffree } = statfsSync(dirname(path));
    return bavail * bsize < MEGABYTE / 8 || (files > 0 && ffree === 0);
  } catch {
    return false;
  }
}

export const damaged = (path: string): DatabaseError =>
  new DatabaseError('SQLITE_CORRUPT', `${path} ${DAMAGED}.`);

/** Any other error is returned as it is. */
export function inPlainWords(error: unknown, path: string): unknown {
  if (error instanceof DatabaseError) return error;
  const code = errorCode(error);
  const [, problem] = PROBLEMS.find(([prefix]) => code.startsWith(prefix)) ?? [];
  if (problem === undefined) return error;
  // SQLite says "full" only for a page. For the files beside the database, it gives these.
  const isFull = /^SQLITE_(IOERR|CANTOPEN)/.test(code) && isDiskFull(path);
  return new DatabaseError(code, `${path} ${isFull ? FULL : problem}.`);
}

/** A stored value refers to another that is not there. */
export class LostValue extends Error {}

/** SQLite has no checksums, so damage inside a value shows only when the value is unpacked. */
export function isUnreadableValue(error: unknown): boolean {
  if (error instanceof LostValue) return true;
  if (error instanceof SyntaxError) return /JSON/.test(error.message);
  const code = errorCode(error);
  if (code === 'SQLITE_ERROR')
    return /malformed JSON|vtable constructor|fts5 file/.test(`${error}`);
  return /^(Z_BUF_ERROR|Z_DATA_ERROR|ERR__ERROR_)/.test(code);
}
