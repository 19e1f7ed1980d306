import type { TraceEvent } from '../../shared/trace/event.ts';
import type { TraceFile } from '../../shared/trace/trace-file.ts';
import { openDatabase, type Database } from '../store/database.ts';
import { appendEvents } from '../store/event-log.ts';
import { Owners } from '../store/owners.ts';
import { PacedWriter, Slices } from '../store/slices.ts';
import {
  deleteTrace,
  findTrace,
  insertTrace,
  setOwner,
  totalsOf,
  type TraceRow,
} from '../store/traces.ts';
import { idForDraft, insertDraft, settleDraft } from '../store/transfer.ts';
import { pause } from '../store/write-lock.ts';

const LOOK_AGAIN_MS = 50;
/** An import that has written nothing for this long, such as a suspended one, is not waited for. */
const PATIENCE_MS = 30_000;

export interface Saved {
  id: string;
  isNew: boolean;
}

export interface WholeTrace {
  heading: { id: string; title: string };
  events: readonly TraceEvent[];
}

/** What an import needs of the place that its traces go to. */
export type Saver = Pick<TraceSaver, 'hasWhole' | 'save' | 'saveSome' | 'saveFile'>;

/** Writes imported traces on a connection of its own. It blocks. */
export class TraceSaver {
  readonly #db: Database;
  readonly #owners: Owners;
  readonly #writer: PacedWriter;

  constructor(home: string) {
    this.#db = openDatabase(home);
    this.#writer = new PacedWriter(this.#db);
    this.#owners = new Owners(home);
  }

  /** What a killed import left half written does not count, and is written anew. */
  has(id: string): boolean {
    const trace = findTrace(this.#db, id);
    if (!trace) return false;
    if (trace.source !== 'import') return true;
    if (trace.owner !== null) return this.#owners.isAlive(trace.owner);
    return totalsOf(trace).status !== 'interrupted';
  }

  /** As `has`, but it waits for another import that is writing the trace, and that may yet fail. */
  hasWhole(id: string, onWait: () => void): boolean {
    let [totals, grewAt] = ['', 0];
    while (this.has(id)) {
      const trace = findTrace(this.#db, id);
      if (!trace) return false;
      if (trace.source !== 'import' || trace.owner === null) return true;
      if (trace.totals !== totals) [totals, grewAt] = [trace.totals, performance.now()];
      if (performance.now() - grewAt > PATIENCE_MS) return true;
      onWait();
      pause(LOOK_AGAIN_MS);
    }
    return false;
  }

  #remove(id: string): void {
    const trace = findTrace(this.#db, id);
    if (trace) deleteTrace(this.#db, trace);
  }

  #orRemove<Result>(id: string, work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      this.#writer.write(() => this.#remove(id));
      throw error;
    }
  }

  /** Null if the trace is here already. Call it inside a transaction. */
  #insert(heading: WholeTrace['heading']): TraceRow | null {
    if (this.has(heading.id)) return null;
    this.#remove(heading.id);
    const row = { ...heading, source: 'import', agentPath: null, rerunOf: null } as const;
    return insertTrace(this.#db, row, null);
  }

  /** Saves as many of these small traces as one transaction has time for, from the first on. */
  saveSome(traces: readonly WholeTrace[]): Saved[] {
    return this.#writer.write(() =>
      Array.from(new Slices(traces).next(), ({ heading, events }) => {
        const isNew = this.#insert(heading) !== null;
        if (isNew) appendEvents(this.#db, heading.id, events);
        return { id: heading.id, isNew };
      }),
    );
  }

  /** If `onSlice` or the store throws, nothing of the trace is left. */
  save(
    heading: WholeTrace['heading'],
    events: readonly TraceEvent[],
    onSlice: (fraction: number) => void,
  ): Saved {
    const { id } = heading;
    const slices = new Slices(events);
    const isNew = this.#writer.write(() => {
      const trace = this.#insert(heading);
      if (!trace) return false;
      appendEvents(this.#db, id, slices.next());
      if (!slices.isDone) setOwner(this.#db, trace, this.#owners.self());
      return true;
    });
    if (!isNew) {
      const isThere = this.hasWhole(id, () => onSlice(0));
      return isThere ? { id, isNew } : this.save(heading, events, onSlice);
    }
    this.#orRemove(id, () => {
      while (!slices.isDone) {
        onSlice(slices.taken / events.length);
        this.#writer.write(() => appendEvents(this.#db, id, slices.next()));
      }
    });
    return { id, isNew };
  }

  /** Nothing shows until all of it is written, so a file that is damaged halfway leaves nothing. */
  saveFile(file: TraceFile, onSlice: () => void): Saved {
    const events = new Slices(file.events);
    const fill = (trace: TraceRow) => {
      appendEvents(this.#db, trace.id, events.next());
      // Each of its runs frees the trace as it ends.
      setOwner(this.#db, trace, this.#owners.self());
      return trace;
    };
    const draft = this.#writer.write(() => fill(insertDraft(this.#db, file, 'import')));
    return this.#orRemove(draft.id, () => {
      while (!events.isDone) {
        onSlice();
        this.#writer.write(() => fill(draft));
      }
      const id = this.#db.read(() => idForDraft(this.#db, draft.id, file));
      return { id, isNew: this.#writer.write(() => settleDraft(this.#db, draft, id, file)) };
    });
  }

  close(): void {
    this.#db.close();
    this.#owners.close();
  }
}
