import type { Database } from './database.ts';
import { pause } from './write-lock.ts';

/** No transaction goes on for much longer, so that the app's own writes never wait long. */
export const SLICE_MS = 25;
/** The share of the time for which the write lock is left free. */
const REST_SHARE = 0.15;
const MIN_REST_MS = 3;

/** Hands out items for as long as one transaction may take. */
export class Slices<Item> {
  readonly #items: Iterator<Item>;
  #upcoming: IteratorResult<Item>;
  taken = 0;

  constructor(items: Iterable<Item>) {
    this.#items = items[Symbol.iterator]();
    this.#upcoming = this.#items.next();
  }

  get isDone(): boolean {
    return this.#upcoming.done === true;
  }

  /** At least one item, if any is left. */
  next(): Generator<Item> {
    return this.#until(performance.now() + SLICE_MS);
  }

  rest(): Generator<Item> {
    return this.#until(Infinity);
  }

  *#until(endsAt: number): Generator<Item> {
    while (!this.#upcoming.done) {
      const { value } = this.#upcoming;
      this.#upcoming = this.#items.next();
      this.taken++;
      yield value;
      if (performance.now() > endsAt) return;
    }
  }
}

/** Runs one transaction after another, with rests in which others can take the lock. */
export class PacedWriter {
  readonly #db: Database;
  #owedRestMs = 0;
  #freedAt = 0;

  constructor(db: Database) {
    this.#db = db;
  }

  write<Result>(work: () => Result): Result {
    this.#owedRestMs = Math.max(0, this.#owedRestMs - (performance.now() - this.#freedAt));
    if (this.#owedRestMs > MIN_REST_MS) {
      pause(Math.min(this.#owedRestMs, SLICE_MS));
      this.#owedRestMs = 0;
    }
    const startedAt = performance.now();
    const result = this.#db.write(work);
    this.#freedAt = performance.now();
    this.#owedRestMs += (this.#freedAt - startedAt) * REST_SHARE;
    return result;
  }
}
