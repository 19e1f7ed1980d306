import { SpanReader } from '../../shared/spans/span-reader.ts';
import { isLog, type TraceRecord } from '../../shared/spans/span.ts';
import { assembleTrace } from '../../shared/spans/write-spans.ts';
import type { TraceEvent } from '../../shared/trace/event.ts';
import { createWriter } from '../capture/create-writer.ts';
import { DatabaseError } from '../store/database-errors.ts';
import type { Database } from '../store/database.ts';
import { PacedWriter } from '../store/slices.ts';
import type { SpanShelf } from '../store/span-shelf.ts';
import {
  addRecords,
  planUpdate,
  unsettledSpanTraces,
  type DerivedTrace,
  type EventUpdate,
} from '../store/span-traces.ts';
import { pause } from '../store/write-lock.ts';
import { decodeRequest } from './decode-request.ts';
import type { ExportRequest, Receipt } from './export-request.ts';
import { fitsStack, readRecords, TOO_DEEP } from './read-records.ts';

/** Traces share a transaction until it has lasted this long, so that other writers never wait long. */
const SLICE_MS = 40;
/** A writer that waits looks for the lock this often. */
const GAP_MS = 1;
/** A trace with more records is derived after the answer, in slices. */
export const LARGE_TRACE_RECORDS = 500;
/** Of one trace, in one transaction. */
const PART_RECORDS = 2 * LARGE_TRACE_RECORDS;
/** A trace that took less than this to derive is derived again before each answer. */
const CHEAP_MS = 25;
/** A dearer one rests for this many times as long, unless its root comes or its sender pauses. */
const REST_FACTOR = 8;
const PAUSE_MS = 400;
/** After a request of this size another is likely on its way, with the rest of the last trace. */
const BURST_BYTES = 1_000_000;
/** A trace whose root has not come by then ends without it. A later span reopens it. */
export const PATIENCE_MS = 60_000;

interface Waiting {
  heardAt: number;
  /** How long its last derivation took, and when that ended. */
  cost: { ms: number; endedAt: number };
  /** Null while its events are up to date. */
  dueAt: number | null;
}

type Queued = [id: string, records: TraceRecord[]];

const AT_ONCE = 0;
const NO_COST = { ms: 0, endedAt: 0 };

/** Logs stay together, since equal ones are told apart by their order in the request. */
function inParts([id, records]: Queued): Queued[] {
  if (records.some(isLog)) return [[id, records]];
  return Array.from({ length: Math.ceil(records.length / PART_RECORDS) }, (_, part) => [
    id,
    records.slice(part * PART_RECORDS, (part + 1) * PART_RECORDS),
  ]);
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
      this.#waiting.set(id, { heardAt: now(), cost: NO_COST, dueAt: AT_ONCE });
    }
  }

  get isSettled(): boolean {
    return this.#waiting.size === 0;
  }

  /** Whether `catchUp` has a trace to derive right now. */
  get isBehind(): boolean {
    const now = this.#now();
    return this.#waiting.values().some(({ dueAt }) => dueAt !== null && dueAt <= now);
  }

  /** Returns once the records are committed. */
  take(request: ExportRequest): Receipt {
    const { byTrace, problems } = readRecords(decodeRequest(request), this.#reader);
    const isBurst = request.body.length > BURST_BYTES;
    const queue = [...byTrace].flatMap(inParts);
    while (queue.length > 0) {
      for (const _record of this.#addSlice(queue, isBurst)) problems.push(TOO_DEEP);
      if (queue.length > 0) pause(GAP_MS);
    }
    return { rejected: problems.length, reason: [...new Set(problems)].join(' ') };
  }

  /** Derives the traces that are due, and ends those that have long been silent. */
  catchUp(patienceMs = PATIENCE_MS): void {
    const writer = new PacedWriter(this.#db);
    for (const [id, waiting] of new Map(this.#waiting)) {
      const { heardAt, dueAt } = waiting;
      const isOver = this.#now() - heardAt >= patienceMs;
      if (!isOver && (dueAt === null || this.#now() < dueAt)) continue;
      try {
        this.#timed(id, heardAt, () => this.#deriveInSlices(id, isOver, writer));
      } catch (error) {
        // Only the disk's trouble can pass. Any other waits for the next span or the next start.
        if (!(error instanceof DatabaseError) || error.isDamage) this.#waiting.delete(id);
        throw error;
      }
      if (isOver) this.#waiting.delete(id);
    }
  }

  /** Takes traces off the queue for one transaction, and gives the records that were too deep. */
  #addSlice(queue: Queued[], isBurst: boolean): TraceRecord[] {
    let tried = 0;
    const addSome = () => {
      const endsAt = performance.now() + SLICE_MS;
      for (const [id, records] of queue) {
        tried++;
        this.#add(id, records, isBurst);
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

  #add(id: string, records: TraceRecord[], isBurst: boolean): void {
    const shelf = addRecords(this.#db, id, records);
    if (!shelf) return;
    const heardAt = this.#now();
    const { cost = NO_COST, dueAt = null } = this.#waiting.get(id) ?? {};
    const isRested = cost.ms < CHEAP_MS || heardAt >= cost.endedAt + cost.ms * REST_FACTOR;
    const isDue =
      (isRested && !isBurst) ||
      dueAt === AT_ONCE ||
      records.some((record) => 'isRoot' in record && record.isRoot);
    if (isDue && !shelf.hasMoreThan(LARGE_TRACE_RECORDS))
      return this.#deriveNow(id, heardAt, shelf);
    const pauseMs = Math.max(PAUSE_MS, cost.ms);
    this.#waiting.set(id, { heardAt, cost, dueAt: isDue ? AT_ONCE : heardAt + pauseMs });
  }

  #deriveNow(id: string, heardAt: number, shelf: SpanShelf): void {
    this.#timed(id, heardAt, () => {
      const update = planUpdate(this.#db, id, (all) => derive(all, false), shelf);
      update?.write('all');
      return update;
    });
  }

  #deriveInSlices(id: string, isOver: boolean, writer: PacedWriter): EventUpdate | null {
    const update = this.#db.read(() => planUpdate(this.#db, id, (all) => derive(all, isOver)));
    if (!update) return null;
    let isDone = false;
    while (!isDone) isDone = writer.write(() => update.write('slice'));
    return update;
  }

  #timed(id: string, heardAt: number, update: () => EventUpdate | null): void {
    const startedAt = this.#now();
    const isOpen = update()?.isOpen;
    const endedAt = this.#now();
    const cost = { ms: endedAt - startedAt, endedAt };
    if (!isOpen && cost.ms < CHEAP_MS) this.#waiting.delete(id);
    else this.#waiting.set(id, { heardAt, cost, dueAt: null });
  }
}
