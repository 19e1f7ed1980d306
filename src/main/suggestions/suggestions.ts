import { InputError } from '../../shared/errors.ts';
import type { Suggestion } from '../../shared/suggestion/suggestion.ts';
import type { Suggester } from './suggester.ts';

interface Held {
  suggester: Suggester;
  cancel: AbortController;
  ended: Promise<unknown>;
}

/** The latest search of each suite. It outlives the page, so closing a dialog wastes nothing. */
export class Suggestions {
  readonly #bySuite = new Map<string, Held>();

  start(suitePath: string, suggester: Suggester): Suggestion {
    if (this.get(suitePath)?.status === 'running') {
      throw new InputError('A search is already running for this suite. Stop it first.');
    }
    const cancel = new AbortController();
    this.#bySuite.set(suitePath, { suggester, cancel, ended: suggester.run(cancel.signal) });
    return suggester.state;
  }

  get(suitePath: string): Suggestion | null {
    return this.#bySuite.get(suitePath)?.suggester.state ?? null;
  }

  runningSuites(): string[] {
    return [...this.#bySuite.keys()].filter((path) => this.get(path)?.status === 'running');
  }

  async cancel(suitePath: string): Promise<void> {
    const held = this.#bySuite.get(suitePath);
    held?.cancel.abort();
    await held?.ended;
  }

  async dismiss(suitePath: string): Promise<void> {
    await this.cancel(suitePath);
    this.#bySuite.delete(suitePath);
  }

  async close(): Promise<void> {
    await Promise.all([...this.#bySuite.keys()].map((suitePath) => this.cancel(suitePath)));
  }
}
