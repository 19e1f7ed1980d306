import { hintsOf, type ToolDefinition } from '../../shared/trace/tool.ts';
import { waitAtMost } from '../children/wait.ts';

/** How long after a call's result its announcement is waited for, by what is known of the tool. */
const GRACE_MS = { seenQuiet: 10, readOnly: 50, other: 250 };

/**
 * Whether a server has said that its tools changed. It may say so just after a call's result, and
 * no message marks that it will not, so the next listing waits a moment.
 */
export class Announcements {
  pending = false;
  #arrival = Promise.withResolvers<void>();
  #graceEndsAt = 0;
  readonly #justCalled = new Set<string>();
  readonly #announces = new Map<string, boolean>();

  announce(): void {
    this.pending = true;
    this.#arrival.resolve();
    this.#arrival = Promise.withResolvers();
  }

  callEnded(tool: ToolDefinition): void {
    const announces = this.#announces.get(tool.name);
    let graceMs = hintsOf(tool).readOnly && !announces ? GRACE_MS.readOnly : GRACE_MS.other;
    if (announces === false) graceMs = GRACE_MS.seenQuiet;
    this.#graceEndsAt = Math.max(this.#graceEndsAt, performance.now() + graceMs);
    this.#justCalled.add(tool.name);
  }

  async settle(): Promise<void> {
    if (this.#justCalled.size === 0) return;
    if (!this.pending) {
      await waitAtMost(Math.max(0, this.#graceEndsAt - performance.now()), this.#arrival.promise);
    }
    for (const name of this.#justCalled) {
      this.#announces.set(name, this.pending || this.#announces.get(name) === true);
    }
    this.#justCalled.clear();
    this.#graceEndsAt = 0;
  }
}
