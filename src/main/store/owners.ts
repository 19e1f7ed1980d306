import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { errorCode, fileProblem } from '../files/text-file.ts';
import { inPlainWords } from './database-errors.ts';

/** A younger file may be one whose owner is about to lock it. */
const SWEPT_AFTER_MS = 60 * 60_000;

/**
 * Tells whether the process that runs a trace still lives. Each owner holds a lock on a file of
 * its own, which the system frees however the process ends. A process id could be reused.
 */
export class Owners {
  readonly #folder: string;
  readonly #ownId = randomUUID();
  #lock: Sqlite.Database | undefined;

  constructor(home: string) {
    this.#folder = join(home, 'locks');
  }

  #pathOf(id: string): string {
    return join(this.#folder, id);
  }

  /** This process's id as an owner. */
  self(): string {
    this.#lock ??= this.#takeLock();
    return this.#ownId;
  }

  #takeLock(): Sqlite.Database {
    try {
      mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
      this.#sweep();
    } catch (error) {
      throw fileProblem('write to', this.#folder, error);
    }
    const path = this.#pathOf(this.#ownId);
    let lock: Sqlite.Database | undefined;
    try {
      lock = new Sqlite(path);
      return lock.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
    } catch (error) {
      lock?.close();
      throw inPlainWords(error, path);
    }
  }

  /** A process that is killed between two runs leaves a file that no trace names. */
  #sweep(): void {
    for (const id of readdirSync(this.#folder)) {
      const madeAt = statSync(this.#pathOf(id), { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
      if (Date.now() - madeAt > SWEPT_AFTER_MS && !this.isAlive(id)) this.forget(id);
    }
  }

  isAlive(id: string): boolean {
    if (id === this.#ownId) return true;
    let probe: Sqlite.Database | undefined;
    try {
      probe = new Sqlite(this.#pathOf(id), { readonly: true, timeout: 0 });
      probe.pragma('user_version');
      return false;
    } catch (error) {
      // A lock that cannot be looked at may be held, and a live run must never be interrupted.
      return errorCode(error) !== 'SQLITE_NOTADB' && existsSync(this.#pathOf(id));
    } finally {
      probe?.close();
    }
  }

  forget(id: string): void {
    try {
      rmSync(this.#pathOf(id), { force: true });
    } catch {
      // The folder is read-only, or on Windows another process is looking. It is swept later.
    }
  }

  close(): void {
    this.#lock?.close();
    this.forget(this.#ownId);
  }
}
