import { SpanReader } from '../../shared/spans/span-reader.ts';
import type { TraceRecord } from '../../shared/spans/span.ts';
import { assembleTrace } from '../../shared/spans/write-spans.ts';
import type { TraceEvent } from '../../shared/trace/event.ts';
import { createWriter } from '../capture/create-writer.ts';
import { DatabaseError } from '../store/database-errors.ts';
import type { Database } from '../store/database.ts';
import type { SpanShelf } from '../store/span-shelf.ts';
import {
  addRecords,
  deriveEvents,
  unsettledSpanTraces,
  type DerivedTrace,
} from '../store/span-traces.ts';
import { decodeRequest } from './decode-request.ts';
import type { ExportRequest, Receipt } from './export-request.ts';
import { fitsStack, readRecords, TOO_DEEP } from './read-records.ts';

/** Traces share a transaction until it has lasted this long, so that other writers never wait long. */
const SLICE_MS = 40;
/** A trace that took less than this to derive is derived again before each answer. */
const CHEAP_MS = 25;
/** A dearer one rests for this many times as long, unless its root comes or its sender pauses. */
const REST_FACTOR = 8;
const PAUSE_MS = 400;
/** A trace whose root has not come by then ends without it. A later span reopens it. */
export const PATIENCE_MS = 60_000;

interface Waiting {
  heardAt: number;
  restsUntil: number;
  isStale: boolean;
}

function derive(records: TraceRecord[], isOver: boolean): DerivedTrace {
  const trace = assembleTrace(records);
  const events: TraceEvent[] = [];
  const writer = createWriter({
    via: 'otlp',
    origin: trace.service ?? 'OpenTelemetry',
    agentName: trace.agentName,
    emit: (event) => events.push(event),
  });
  trace.writeTo(writer);
  if (trace.hasRoot || isOver) writer.end(trace.error === null ? {} : { error: trace.error });
  return { title: writer.title ?? trace.name, events };
}

/** Stores OTLP requests and keeps their traces' events up to date. It blocks. */
export class Ingest {
  readonly #db: Database;
  readonly #now: () => number;
  readonly #waiting = new Map<string, Waiting>();
  /** One for all requests, since each repeats the messages and tools of the last. */
  readonly #reader = new SpanReader();

  constructor(db: Database, now = () => performance.now()) {
    this.#db = db;
    this.#now = now;
    // What an earlier process acknowledged, and did not live to finish.
    for (const id of unsettledSpanTraces(db)) {
      this.#waiting.set(id, { heardAt: now() - PAUSE_MS, restsUntil: 0, isStale: true });
    }
  }

  get isSettled(): boolean {
    return this.#waiting.size === 0;
  }

  /** Returns once the records are committed. */
  take(request: ExportRequest): Receipt {
    const { byTrace, problems } = readRecords(decodeRequest(request), this.#reader);
    const queue = [...byTrace];
    while (queue.length > 0) {
      for (const _record of this.#addSlice(queue)) problems.push(TOO_DEEP);
    }
    return { rejected: problems.length, reason: [...new Set(problems)].join(' ') };
  }

  /** Derives the traces whose senders have paused, and ends those that have long been silent. */
  catchUp(patienceMs = PATIENCE_MS): void {
    for (const [id, waiting] of new Map(this.#waiting)) {
      const { heardAt, isStale } = waiting;
      const silentMs = this.#now() - heardAt;
      const isOver = silentMs >= patienceMs;
      if (!isOver && !(isStale && silentMs >= PAUSE_MS)) continue;
      this.#waiting.delete(id);
      try {
        this.#db.write(() => this.#derive(id, heardAt, isOver));
      } catch (error) {
        // Only the disk's trouble can pass. Any other waits for the next span or the next start.
        if (error instanceof DatabaseError && !error.isDamage) this.#waiting.set(id, waiting);
        throw error;
      }
    }
  }

  /** Takes traces off the queue for one transaction, and gives the records that were too deep. */
  #addSlice(queue: [id: string, records: TraceRecord[]][]): TraceRecord[] {
    let tried = 0;
    const addSome = () => {
      const endsAt = performance.now() + SLICE_MS;
      for (const [id, records] of queue) {
        tried++;
        this.#add(id, records);
        if (performance.now() >= endsAt) return;
      }
    };
    if (fitsStack(() => this.#db.write(addSome))) {
      queue.splice(0, tried);
      return [];
    }
    // Those before the last were rolled back with it, and stay in the queue.
    return queue.splice(tried - 1, 1).flatMap(([, records]) => records);
  }

  #add(id: string, records: TraceRecord[]): void {
    const shelf = addRecords(this.#db, id, records);
    if (!shelf) return;
    const heardAt = this.#now();
    const restsUntil = this.#waiting.get(id)?.restsUntil ?? 0;
    const hasRoot = records.some((record) => 'isRoot' in record && record.isRoot);
    if (hasRoot || heardAt >= restsUntil) this.#derive(id, heardAt, false, shelf);
    else this.#waiting.set(id, { heardAt, restsUntil, isStale: true });
  }

  #derive(id: string, heardAt: number, isOver: boolean, shelf?: SpanShelf): void {
    const startedAt = this.#now();
    const isOpen = deriveEvents(this.#db, id, (records) => derive(records, isOver), shelf);
    const tookMs = this.#now() - startedAt;
    const restsUntil = tookMs < CHEAP_MS ? 0 : this.#now() + tookMs * REST_FACTOR;
    if (isOver || (!isOpen && restsUntil === 0)) this.#waiting.delete(id);
    else this.#waiting.set(id, { heardAt, restsUntil, isStale: false });
  }
}
