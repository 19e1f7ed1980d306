import type { Listener } from './find-traces.ts';
import type { Saved, Saver, WholeTrace } from './trace-saver.ts';

/** A trace that is no larger is written whole, and this much of such traces waits together. */
const BATCH = { events: 1000, length: 500_000 };

interface Found extends WholeTrace {
  /** Of the text that it was read from. */
  length: number;
  format: string;
  line: number;
}

interface Witness extends Pick<Listener, 'attempt'> {
  report(format: string, saved: Saved): void;
}

function isOverBatch(traces: readonly Found[]): boolean {
  const total = (of: (trace: Found) => number) => traces.reduce((sum, each) => sum + of(each), 0);
  return (
    total(({ events }) => events.length) > BATCH.events ||
    total(({ length }) => length) > BATCH.length
  );
}

/** Small traces share a transaction, since a commit costs more than one of them does. */
export class SmallTraces {
  readonly #saver: Saver;
  readonly #witness: Witness;
  readonly #waiting: Found[] = [];

  constructor(saver: Saver, witness: Witness) {
    this.#saver = saver;
    this.#witness = witness;
  }

  /** False if the trace is not small. */
  offer(trace: Found): boolean {
    if (isOverBatch([trace])) return false;
    this.#waiting.push(trace);
    while (isOverBatch(this.#waiting)) this.#saveSome();
    return true;
  }

  flush(): void {
    while (this.#waiting.length > 0) this.#saveSome();
  }

  #saveSome(): void {
    try {
      this.#save(this.#waiting);
    } catch {
      // One at a time, the fault is laid at its own line and the others are kept.
      for (const trace of this.#waiting.splice(0)) {
        this.#witness.attempt(trace.line, () => this.#save([trace]));
      }
    }
  }

  /** Takes those that were saved off the list. */
  #save(traces: Found[]): void {
    const saved = this.#saver.saveSome(traces);
    for (const [index, { format }] of traces.splice(0, saved.length).entries()) {
      this.#witness.report(format, saved[index] as Saved);
    }
  }
}
