import type { Push } from '../../shared/api/contract.ts';
import type { Store } from '../store/store.ts';

const POLL_MS = 40;
const POLLS_PER_ORPHAN_CHECK = 25;

type Listener = (push: Push) => void;

/**
 * Follows the database's change cursor while anyone listens. This core's runs and another
 * process's arrive the same way, and only once they are committed.
 */
export class ChangeFeed {
  readonly #store: Store;
  readonly #listeners = new Set<Listener>();
  #cursor: number;
  #polls = 0;
  #isPolling = false;
  #orphanCheck: Promise<void> | undefined;

  constructor(store: Store, cursor: number) {
    this.#store = store;
    this.#cursor = cursor;
  }

  /** Returns the function that stops listening. */
  subscribe(listener: Listener): () => void {
    this.#listeners.add(listener);
    this.#schedule();
    return () => this.#listeners.delete(listener);
  }

  push(push: Push): void {
    for (const listener of this.#listeners) listener(push);
  }

  #schedule(): void {
    if (this.#isPolling || this.#listeners.size === 0) return;
    this.#isPolling = true;
    setTimeout(() => void this.#poll(), POLL_MS).unref();
  }

  /** The writer may be busy, and news does not wait for it. */
  async #checkOrphans(): Promise<void> {
    this.#orphanCheck ??= this.#store.interruptOrphans().catch(() => undefined);
    await this.#orphanCheck;
    this.#orphanCheck = undefined;
  }

  async #poll(): Promise<void> {
    try {
      if (this.#polls++ % POLLS_PER_ORPHAN_CHECK === 0) void this.#checkOrphans();
      const { cursor, ids } = await this.#store.changesAfter(this.#cursor);
      this.#cursor = cursor;
      if (ids.length > 0) this.push({ type: 'traces', ids });
    } catch {
      // The page's own calls report a failing store. The next poll starts from the same cursor.
    }
    this.#isPolling = false;
    this.#schedule();
  }
}
