import { randomUUID } from 'node:crypto';
import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { errorCode } from '../files/text-file.ts';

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
    if (!this.#lock) {
      mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
      this.#lock = new Sqlite(this.#pathOf(this.#ownId));
      this.#lock.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
    }
    return this.#ownId;
  }

  isAlive(id: string): boolean {
    if (id === this.#ownId) return true;
    let probe: Sqlite.Database | undefined;
    try {
      probe = new Sqlite(this.#pathOf(id), { readonly: true, timeout: 0 });
      probe.pragma('user_version');
      return false;
    } catch (error) {
      return errorCode(error).startsWith('SQLITE_BUSY');
    } finally {
      probe?.close();
    }
  }

  forget(id: string): void {
    rmSync(this.#pathOf(id), { force: true });
  }

  close(): void {
    this.#lock?.close();
    this.forget(this.#ownId);
  }
}
