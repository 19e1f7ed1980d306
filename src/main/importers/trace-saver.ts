import type { TraceEvent } from '../../shared/trace/event.ts';
import type { TraceFile } from '../../shared/trace/trace-file.ts';
import { openDatabase, type Database } from '../store/database.ts';
import { appendEvents } from '../store/event-log.ts';
import { Owners } from '../store/owners.ts';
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
import { SLICE_MS, Slices } from './slices.ts';

/** The share of the time for which the write lock is left free. */
const REST_SHARE = 0.15;
const MIN_REST_MS = 3;

export interface Saved {
  id: string;
  isNew: boolean;
}

export interface WholeTrace {
  heading: { id: string; title: string };
  events: readonly TraceEvent[];
}

/** Writes imported traces on a connection of its own. It blocks. */
export class TraceSaver {
  readonly #db: Database;
  readonly #owners: Owners;
  #owedRestMs = 0;
  #freedAt = 0;

  constructor(home: string) {
    this.#db = openDatabase(home);
    this.#owners = new Owners(home);
  }

  #write<Result>(work: () => Result): Result {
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

  /** What a killed import left half written does not count, and is written anew. */
  has(id: string): boolean {
    const trace = findTrace(this.#db, id);
    if (!trace) return false;
    if (trace.source !== 'import') return true;
    if (trace.owner !== null) return this.#owners.isAlive(trace.owner);
    return totalsOf(trace).status !== 'interrupted';
  }

  #remove(id: string): void {
    const trace = findTrace(this.#db, id);
    if (trace) deleteTrace(this.#db, trace);
  }

  #orRemove<Result>(id: string, work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      this.#write(() => this.#remove(id));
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
    return this.#write(() =>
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
    const isNew = this.#write(() => {
      const trace = this.#insert(heading);
      if (!trace) return false;
      appendEvents(this.#db, id, slices.next());
      if (!slices.isDone) setOwner(this.#db, trace, this.#owners.self());
      return true;
    });
    if (!isNew) return { id, isNew };
    this.#orRemove(id, () => {
      while (!slices.isDone) {
        onSlice(slices.taken / events.length);
        this.#write(() => appendEvents(this.#db, id, slices.next()));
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
    const draft = this.#write(() => fill(insertDraft(this.#db, file, 'import')));
    return this.#orRemove(draft.id, () => {
      while (!events.isDone) {
        onSlice();
        this.#write(() => fill(draft));
      }
      const id = this.#db.read(() => idForDraft(this.#db, draft.id, file));
      return { id, isNew: this.#write(() => settleDraft(this.#db, draft, id, file)) };
    });
  }

  close(): void {
    this.#db.close();
    this.#owners.close();
  }
}
