import { setTimeout as sleep } from 'node:timers/promises';

/** One `Retry-After` holds back every request, not only the one that was refused. */
export class Pause {
  #until = 0;

  /** Milliseconds since 1970, or null when nothing is held back. */
  get until(): number | null {
    return this.#until > Date.now() ? this.#until : null;
  }

  extend(waitMs: number): void {
    this.#until = Math.max(this.#until, Date.now() + waitMs);
  }

  async wait(signal: AbortSignal): Promise<void> {
    for (let until = this.until; until !== null; until = this.until) {
      await sleep(until - Date.now(), undefined, { signal });
    }
  }
}
