import { randomUUID } from 'node:crypto';
import { UNDO_WINDOW_MS } from '../../shared/api/undo-calls.ts';
import { InputError } from '../../shared/errors.ts';

/** A delete that has taken effect, and can still go either way. */
export interface Deletion {
  undo(): Promise<unknown>;
  /** Drops what was kept for an undo. */
  finish?(): Promise<unknown>;
}

export class UndoList {
  readonly #waiting = new Map<string, { deletion: Deletion; timer: NodeJS.Timeout }>();
  readonly #finishing = new Set<Promise<unknown>>();
  readonly #onFault: (error: unknown) => void;

  constructor(onFault: (error: unknown) => void) {
    this.#onFault = onFault;
  }

  add(deletion: Deletion, ticket: string = randomUUID()): string {
    const timer = setTimeout(() => this.#finish(ticket), UNDO_WINDOW_MS).unref();
    this.#waiting.set(ticket, { deletion, timer });
    return ticket;
  }

  async undo(ticket: string): Promise<void> {
    const deletion = this.#take(ticket);
    if (!deletion) throw new InputError('It is too late to undo this delete.');
    try {
      await deletion.undo();
    } catch (error) {
      this.add(deletion, ticket);
      throw error;
    }
  }

  /** Work that `close` must wait for. Nobody else does, so a failure is only reported. */
  track(work: Promise<unknown>): void {
    const done = work.catch(this.#onFault).finally(() => this.#finishing.delete(done));
    this.#finishing.add(done);
  }

  async close(): Promise<void> {
    for (const ticket of this.#waiting.keys()) this.#finish(ticket);
    await Promise.all(this.#finishing);
  }

  #take(ticket: string): Deletion | undefined {
    const { deletion, timer } = this.#waiting.get(ticket) ?? {};
    clearTimeout(timer);
    this.#waiting.delete(ticket);
    return deletion;
  }

  #finish(ticket: string): void {
    const work = this.#take(ticket)?.finish?.();
    if (work) this.track(work);
  }
}
