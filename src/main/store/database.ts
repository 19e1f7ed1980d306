import { closeSync, mkdirSync, openSync } from 'node:fs';
import { dirname, join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { InputError } from '../../shared/errors.ts';
import { errorCode, fileProblem } from '../files/text-file.ts';
import { backUp } from './backup.ts';
import { damaged, DatabaseError, inPlainWords, isUnreadableValue } from './database-errors.ts';
import { Eraser } from './eraser.ts';
import { MIGRATIONS } from './migrations.ts';
import { BUSY_TIMEOUT_MS, pause, withWriteLock } from './write-lock.ts';

const BUSY_PAUSE_MS = 10;
const RETRY_PAUSE_MS = 500;
/** Many compressed blocks are 2 to 3 kB, and would each leave half of a default page empty. */
const PAGE_BYTES = 2048;
/** Four times SQLite's default. A checkpoint writes each page once, however often it changed. */
const CHECKPOINT_BYTES = 16_000 * 1024;
/** "LOOP", which tells this file from another program's database. */
const APPLICATION_ID = 0x4c4f4f50;

export const databasePath = (home: string): string => join(home, 'loopscope.db');

/**
 * SQLite plans a statement anew each time it is run if the planner has looked at a bound value,
 * which it does in these places. That takes ten times as long as a lookup, and a plus prevents it.
 */
const withFixedPlan = (sql: string) => sql.replace(/(?<= = |\bLIMIT )(?=\?|:\w)/g, '+');

function newerVersion(path: string, version: number, latest: number): DatabaseError {
  return new DatabaseError(
    'SQLITE_SCHEMA',
    `${path} was written by a newer Loopscope (database version ${version}; this one reads up ` +
      `to ${latest}). Update Loopscope, or set LOOPSCOPE_HOME to another folder.`,
  );
}

/** A connection that prepares each statement once. The file's faults are `DatabaseError`s. */
export class Database {
  readonly #connection: Sqlite.Database;
  readonly #statements = new Map<string, Sqlite.Statement>();
  readonly #transaction: Sqlite.Transaction<(work: () => unknown) => unknown>;
  readonly #notes = new Map<(db: Database) => unknown, unknown>();
  readonly #deferred = new Set<() => void>();
  readonly #version: number;
  readonly #eraser: Eraser;
  #damage: DatabaseError | undefined;
  #isWriting = false;
  #othersWrites: number | undefined;
  /** What is remembered from one write to the next is void when this has risen. */
  rollbacks = 0;

  constructor(connection: Sqlite.Database, version = 0) {
    this.#connection = connection;
    this.#version = version;
    this.#eraser = new Eraser(connection);
    this.#transaction = connection.transaction((work) => work());
  }

  #explain(thrown: unknown): unknown {
    const error = inPlainWords(thrown, this.#connection.name || 'A temporary file');
    if (error instanceof DatabaseError && error.isDamage) this.#damage = error;
    return error;
  }

  #explainFailedWork(error: unknown): unknown {
    const { name } = this.#connection;
    // One bad value does not stop all writing, so that its trace can still be deleted.
    if (isUnreadableValue(error)) return damaged(name);
    // A damaged index first shows as a broken constraint, as a bug would.
    const isBroken = errorCode(error).startsWith('SQLITE_CONSTRAINT') && !this.#isSound();
    return this.#explain(isBroken ? damaged(name) : error);
  }

  #isSound(): boolean {
    try {
      return this.#connection.pragma('integrity_check(1)', { simple: true }) === 'ok';
    } catch (error) {
      return !errorCode(error).startsWith('SQLITE_CORRUPT');
    }
  }

  /** A newer Loopscope may have migrated the file since it was opened. */
  #requireVersion(): void {
    const version = this.get<{ user_version: number }>('PRAGMA user_version')?.user_version ?? 0;
    if (version > this.#version) throw newerVersion(this.#connection.name, version, this.#version);
  }

  #prepare<Row>(sql: string): Sqlite.Statement<unknown[], Row> {
    let statement = this.#statements.get(sql);
    if (!statement) {
      statement = this.#connection.prepare(withFixedPlan(sql));
      this.#statements.set(sql, statement);
    }
    return statement as Sqlite.Statement<unknown[], Row>;
  }

  run(sql: string, ...values: unknown[]): Sqlite.RunResult {
    // A write that stands alone waits for the lock as any other does.
    if (!this.#connection.inTransaction && /^\s*(?:INSERT|UPDATE|DELETE)/.test(sql)) {
      return this.write(() => this.run(sql, ...values));
    }
    try {
      return this.#prepare(sql).run(...values);
    } catch (error) {
      throw this.#explain(error);
    }
  }

  get<Row>(sql: string, ...values: unknown[]): Row | undefined {
    try {
      return this.#prepare<Row>(sql).get(...values);
    } catch (error) {
      throw this.#explain(error);
    }
  }

  all<Row>(sql: string, ...values: unknown[]): Row[] {
    try {
      return this.#prepare<Row>(sql).all(...values);
    } catch (error) {
      throw this.#explain(error);
    }
  }

  /** Takes the write lock first: a read that turns into a write cannot wait for another process. */
  write<Result>(work: () => Result): Result {
    // More writes could only spread the damage.
    if (this.#damage) throw this.#damage;
    const wasWriting = this.#isWriting;
    this.#settle();
    try {
      return withWriteLock(this.#connection, this.#transaction, () => {
        this.#requireVersion();
        this.#isWriting = true;
        const others = this.get<{ data_version: number }>('PRAGMA data_version')?.data_version;
        if (others !== this.#othersWrites) this.#notes.clear();
        this.#othersWrites = others;
        const result = work();
        this.#settle();
        return result;
      }) as Result;
    } catch (error) {
      this.rollbacks++;
      this.#deferred.clear();
      this.#notes.clear();
      throw this.#explainFailedWork(error);
    } finally {
      this.#isWriting = wasWriting;
    }
  }

  /** For ending what this process runs: if the disk refuses, it throws, and keeps trying. */
  writeEventually<Result>(work: () => Result): Result {
    try {
      return this.write(work);
    } catch (error) {
      const retry = () => {
        try {
          if (this.#connection.open) this.writeEventually(work);
        } catch {
          // The first caller has heard the cause.
        }
      };
      const mayPass = error instanceof DatabaseError && !error.isDamage;
      if (mayPass) setTimeout(retry, RETRY_PAUSE_MS).unref();
      throw error;
    }
  }

  /**
   * What `create` made earlier: a place to note rows that need no second look. A write keeps the
   * notes of the last, unless that failed or another connection has written since.
   */
  notes<Notes>(create: (db: Database) => Notes): Notes {
    if (!this.#isWriting && !this.#connection.inTransaction) return create(this);
    if (!this.#notes.has(create)) this.#notes.set(create, create(this));
    return this.#notes.get(create) as Notes;
  }

  /** Does the work once, just before this write commits, so that it can be done in bulk. */
  defer(work: () => void): void {
    if (this.#isWriting) this.#deferred.add(work);
    else work();
  }

  #settle(): void {
    for (const work of this.#deferred) work();
    this.#deferred.clear();
  }

  /** Does what was deferred. Call it before deleting rows that may have been noted. */
  forgetNotes(): void {
    this.#settle();
    this.#notes.clear();
  }

  /** Sees one state of the file, whatever other processes do meanwhile. */
  read<Result>(work: () => Result): Result {
    try {
      return this.#transaction.deferred(() => {
        this.#requireVersion();
        return work();
      }) as Result;
    } catch (error) {
      throw this.#explainFailedWork(error);
    }
  }

  /** Call it after a delete, outside any transaction. The file shrinks and loses what was deleted. */
  eraseDeleted(): void {
    this.#eraser.start();
  }

  close(): void {
    this.#eraser.finish();
    const hasWritten = this.#othersWrites !== undefined;
    if (hasWritten && !this.#damage) this.#eraser.dropFreePages(this.#version);
    this.#connection.close();
  }
}

function checkedVersion(connection: Sqlite.Database, latest: number): number {
  const found = connection
    .prepare<[], { version: number; application: number; tables: number }>(
      `SELECT user_version AS version, application_id AS application,
         (SELECT count(*) FROM sqlite_schema) AS tables
       FROM pragma_user_version, pragma_application_id`,
    )
    .get();
  const { version = 0, application = 0, tables = 0 } = found ?? {};
  const isEmpty = tables === 0 && version === 0 && application === 0;
  if (!isEmpty && application !== APPLICATION_ID) {
    throw new InputError(
      `${connection.name} is not a Loopscope database. Move it away, or set LOOPSCOPE_HOME to another folder.`,
    );
  }
  if (version > latest) throw newerVersion(connection.name, version, latest);
  return version;
}

/** SQLite does not wait for a lock while it switches to WAL, so two first starts can collide. */
function switchToWal(connection: Sqlite.Database): void {
  for (let waitedMs = 0; ; waitedMs += BUSY_PAUSE_MS) {
    try {
      connection.pragma('journal_mode = WAL');
      return;
    } catch (error) {
      if (!errorCode(error).startsWith('SQLITE_BUSY') || waitedMs > BUSY_TIMEOUT_MS) throw error;
      pause(BUSY_PAUSE_MS);
    }
  }
}

function migrate(connection: Sqlite.Database, migrations: readonly string[]): void {
  // Another process may have migrated while this one waited for the lock.
  const version = checkedVersion(connection, migrations.length);
  if (version === migrations.length) return;
  if (version > 0) backUp(connection.name, version);
  for (const migration of migrations.slice(version)) connection.exec(migration);
  connection.pragma(`application_id = ${APPLICATION_ID}`);
  connection.pragma(`user_version = ${migrations.length}`);
}

/** Traces hold prompts and results, so only their owner may read the file. */
function createPrivately(path: string): void {
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  } catch (error) {
    throw fileProblem('create the data folder', dirname(path), error);
  }
  try {
    // Never opens a file that exists: closing it would drop this process's SQLite locks.
    closeSync(openSync(path, 'wx', 0o600));
  } catch (error) {
    if (errorCode(error) !== 'EEXIST') throw fileProblem('create', path, error);
  }
}

export function openDatabase(home: string, migrations = MIGRATIONS): Database {
  const path = databasePath(home);
  createPrivately(path);
  let connection: Sqlite.Database | undefined;
  try {
    connection = new Sqlite(path, { timeout: BUSY_TIMEOUT_MS });
    const version = checkedVersion(connection, migrations.length);
    if (version === 0) {
      connection.pragma(`page_size = ${PAGE_BYTES}`);
      connection.pragma('auto_vacuum = INCREMENTAL');
    }
    switchToWal(connection);
    connection.pragma('synchronous = NORMAL');
    connection.pragma(`wal_autocheckpoint = ${CHECKPOINT_BYTES / PAGE_BYTES}`);
    connection.pragma('foreign_keys = ON');
    // On every connection, since an update leaves an old copy as a delete does.
    connection.pragma('secure_delete = ON');
    if (version < migrations.length)
      connection.transaction(migrate).immediate(connection, migrations);
    return new Database(connection, migrations.length);
  } catch (error) {
    connection?.close();
    throw inPlainWords(error, path);
  }
}

/** Makes a fault of the file or the disk an `InputError`, which is shown as it is. */
export function explainDatabaseError(thrown: unknown, home: string): unknown {
  const error = inPlainWords(thrown, databasePath(home));
  return error instanceof DatabaseError ? new InputError(error.message) : error;
}
