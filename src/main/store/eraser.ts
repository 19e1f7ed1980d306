import type Sqlite from 'better-sqlite3';
import { errorCode, MEGABYTE } from '../files/text-file.ts';

/** A file up to this size is erased before the delete answers. */
const MAX_PROMPT_BYTES = 8 * MEGABYTE;
/** Rewriting holds up every writer, so a larger file is left to `secure_delete`. */
const MAX_REWRITTEN_BYTES = 64 * MEGABYTE;
/** Deletes that follow each other closely share one erasure. */
const DELAY_MS = 2000;
/** Other writers get their turn between two steps. */
const STEP_PAUSE_MS = 25;
const PAGES_PER_MERGE = 200;
const CHECKPOINT_WAIT_MS = 250;
const CHECKPOINT_TRIES = 20;

/**
 * Removes what deleted rows leave behind: their words in the search indexes, their copies in the
 * write-ahead log, and the cells that SQLite leaves in a page when it moves them to another.
 */
export class Eraser {
  readonly #connection: Sqlite.Database;
  #steps: Generator<void> | undefined;
  #timer: NodeJS.Timeout | undefined;

  constructor(connection: Sqlite.Database) {
    this.#connection = connection;
  }

  start(): void {
    this.#steps = this.#erase();
    this.#attempt(() => {
      this.#connection.pragma('incremental_vacuum');
      if (this.#bytes() > MAX_PROMPT_BYTES) this.#continueAfter(DELAY_MS);
      else this.finish();
    });
  }

  finish(): void {
    clearTimeout(this.#timer);
    this.#attempt(() => this.#steps?.toArray());
    this.#steps = undefined;
  }

  /** Merges of the search indexes leave some. Call it last, since it ends all waiting for locks. */
  dropFreePages(version: number): void {
    this.#attempt(() => {
      const isNewer = this.#number('PRAGMA user_version') > version;
      if (isNewer || this.#number('PRAGMA freelist_count') === 0) return;
      this.#connection.pragma('busy_timeout = 0');
      this.#connection.pragma('incremental_vacuum');
    });
  }

  #continueAfter(delayMs: number): void {
    clearTimeout(this.#timer);
    const step = () => this.#steps?.next().done === false && this.#continueAfter(STEP_PAUSE_MS);
    this.#timer = setTimeout(() => this.#attempt(step), delayMs).unref();
  }

  /** The delete is committed, so a full or busy disk only leaves the rest to the next one. */
  #attempt(work: () => unknown): void {
    try {
      work();
    } catch (error) {
      if (!errorCode(error).startsWith('SQLITE_')) throw error;
    }
  }

  *#erase(): Generator<void> {
    const sql = `SELECT name FROM sqlite_schema WHERE sql LIKE 'CREATE VIRTUAL TABLE%USING fts5%'`;
    for (const index of this.#connection.prepare<[], string>(sql).pluck().all()) {
      // A negative count begins to merge every segment into one, and a positive one goes on.
      for (let pages = -PAGES_PER_MERGE; this.#merge(index, pages); pages = PAGES_PER_MERGE) yield;
    }
    this.#connection.pragma('incremental_vacuum');
    if (this.#bytes() <= MAX_REWRITTEN_BYTES) this.#attempt(() => this.#connection.exec('VACUUM'));
    for (let tries = 0; tries < CHECKPOINT_TRIES && !this.#emptyLog(); tries++) yield;
  }

  /** Says whether there was anything to merge. */
  #merge(index: string, pages: number): boolean {
    const before = this.#number('SELECT total_changes()');
    this.#connection.exec(`INSERT INTO "${index}" ("${index}", rank) VALUES ('merge', ${pages})`);
    return this.#number('SELECT total_changes()') - before > 1;
  }

  /** Writers wait while this waits for a reader, so it gives up soon. */
  #emptyLog(): boolean {
    const usualWaitMs = this.#number('PRAGMA busy_timeout');
    this.#connection.pragma(`busy_timeout = ${CHECKPOINT_WAIT_MS}`);
    try {
      return this.#number('PRAGMA wal_checkpoint(TRUNCATE)') === 0;
    } finally {
      this.#connection.pragma(`busy_timeout = ${usualWaitMs}`);
    }
  }

  #bytes(): number {
    return this.#number('PRAGMA page_count') * this.#number('PRAGMA page_size');
  }

  #number(sql: string): number {
    return Number(this.#connection.prepare(sql).pluck().get());
  }
}
