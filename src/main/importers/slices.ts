/** No transaction goes on for much longer, so that the app's own writes never wait long. */
export const SLICE_MS = 25;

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
  *next(): Generator<Item> {
    const endsAt = performance.now() + SLICE_MS;
    while (!this.#upcoming.done) {
      const { value } = this.#upcoming;
      this.#upcoming = this.#items.next();
      this.taken++;
      yield value;
      if (performance.now() > endsAt) return;
    }
  }
}
