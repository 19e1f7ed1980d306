import { createHash, hash } from 'node:crypto';
import type { TraceRecord } from '../../shared/spans/span.ts';
import type { TraceEvent } from '../../shared/trace/event.ts';
import { clearEvents } from './captured.ts';
import type { Database } from './database.ts';
import { appendOwnEvents } from './event-log.ts';
import { SET_ASIDE_PREFIX } from './set-aside-ids.ts';
import { Slices } from './slices.ts';
import { SpanShelf } from './span-shelf.ts';
import {
  deleteTrace,
  findTrace,
  insertTrace,
  renameTrace,
  requireTrace,
  totalsOf,
} from './traces.ts';
import { newTraceId } from './transfer.ts';

export interface DerivedTrace {
  title: string;
  events: TraceEvent[];
}

export type Derive = (records: TraceRecord[]) => DerivedTrace;

interface SpanTraceRow {
  key: number;
  id: string;
  title: string;
  stale: number;
  digest: string | null;
}

function findSpanTrace(db: Database, otelId: string): SpanTraceRow | undefined {
  return db.get(
    `SELECT key, id, span_traces.title, stale, digest FROM span_traces JOIN traces ON key = trace
     WHERE otel_id = ?`,
    otelId,
  );
}

function insertSpanTrace(db: Database, otelId: string, title: string): number {
  const id = /^[\da-f]{32}$/.test(otelId) && !findTrace(db, otelId) ? otelId : newTraceId();
  const heading = { id, title, source: 'otlp', agentPath: null, rerunOf: null } as const;
  const { key } = insertTrace(db, heading, null);
  db.run('INSERT INTO span_traces VALUES (?, ?, ?, 0, NULL)', key, otelId, title);
  return key;
}

/** New spans would be erased with a deleted trace that awaits an undo, so it goes now. */
function keptTraceKey(db: Database, otelId: string): number | undefined {
  const row = findSpanTrace(db, otelId);
  if (!row?.id.startsWith(SET_ASIDE_PREFIX)) return row?.key;
  deleteTrace(db, requireTrace(db, row.id));
  return undefined;
}

/** Call it inside a transaction. Gives null when every record was there already. */
export function addRecords(
  db: Database,
  otelId: string,
  records: readonly TraceRecord[],
): SpanShelf | null {
  const key = keptTraceKey(db, otelId) ?? insertSpanTrace(db, otelId, records[0]?.name ?? '');
  const shelf = new SpanShelf(db, key);
  if (!shelf.add(records)) return null;
  db.run('UPDATE span_traces SET stale = 1 WHERE trace = ?', key);
  return shelf;
}

/** Of the first `count` events, and of all. */
function digestsOf(events: readonly TraceEvent[], count: number): [string | null, string] {
  const known = new Map<object, string>();
  const digestOf = (item: object) => {
    if (!known.has(item)) known.set(item, hash('sha1', JSON.stringify(item), 'base64'));
    return known.get(item);
  };
  const running = createHash('sha256');
  let ofPrefix: string | null = null;
  for (const [index, event] of events.entries()) {
    const lists = event.type === 'model.context' && {
      context: event.context.map(digestOf),
      tools: event.tools.map(digestOf),
    };
    running.update(JSON.stringify({ ...event, ...lists }));
    if (index + 1 === count) ofPrefix = running.copy().digest('base64');
  }
  return [ofPrefix, running.digest('base64')];
}

/** What brings a trace's events up to date with its records. */
export class EventUpdate {
  readonly #db: Database;
  readonly #otelId: string;
  readonly #key: number;
  readonly #title: string;
  readonly #batches: number;
  readonly #digest: string | null;
  readonly #events: Slices<TraceEvent>;
  /** Unless the old events are a prefix of the new ones. */
  #mustClear: boolean;
  /** As this last saw them. They change if another process takes over. */
  #totals: string;

  constructor(db: Database, otelId: string, row: SpanTraceRow, derive: Derive, inHand?: SpanShelf) {
    const trace = requireTrace(db, row.id);
    const shelf = inHand ?? new SpanShelf(db, row.key);
    const { title, events } = derive(shelf.read());
    const { lastSeq } = totalsOf(trace);
    const isOpen = events.at(-1)?.type !== 'run.ended';
    const compared = isOpen ? events : events.slice(0, row.digest === null ? 0 : lastSeq);
    const [ofPrefix, digest] = digestsOf(compared, lastSeq);
    [this.#db, this.#otelId, this.#key, this.#title] = [db, otelId, row.key, title];
    this.#batches = shelf.batches;
    this.#digest = isOpen ? digest : null;
    this.#mustClear = lastSeq > 0 && (row.digest === null || ofPrefix !== row.digest);
    this.#events = new Slices(this.#mustClear ? events : events.slice(lastSeq));
    this.#totals = trace.totals;
  }

  get isOpen(): boolean {
    return this.#digest !== null;
  }

  /** Writes all that is left, or a slice, inside a transaction. Says whether that was the end. */
  write(part: 'all' | 'slice'): boolean {
    const db = this.#db;
    const row = findSpanTrace(db, this.#otelId);
    const trace = row?.key === this.#key ? findTrace(db, row.id) : undefined;
    if (!row || trace?.totals !== this.#totals) return true;
    // Its contents stay, since its records refer to them.
    if (this.#mustClear) clearEvents(db, trace);
    this.#mustClear = false;
    appendOwnEvents(db, row.id, part === 'all' ? this.#events.rest() : this.#events.next());
    if (trace.title === row.title && this.#title !== row.title) renameTrace(db, trace, this.#title);

    const { isDone } = this.#events;
    if (!isDone) this.#totals = requireTrace(db, row.id).totals;
    // After a crash between two slices, the next start makes the events anew.
    db.run(
      'UPDATE span_traces SET title = ?, stale = ?, digest = ? WHERE trace = ?',
      this.#title,
      Number(!isDone || new SpanShelf(db, row.key).batches !== this.#batches),
      isDone ? this.#digest : null,
      row.key,
    );
    return isDone;
  }
}

/** It only reads. Gives null for a trace that is gone, or has ended and is up to date. */
export function planUpdate(
  db: Database,
  otelId: string,
  derive: Derive,
  inHand?: SpanShelf,
): EventUpdate | null {
  const row = findSpanTrace(db, otelId);
  if (!row || (!row.stale && row.digest === null)) return null;
  return new EventUpdate(db, otelId, row, derive, inHand);
}

/** The traces that wait for their root, or whose events are behind their records. */
export function unsettledSpanTraces(db: Database): string[] {
  return db
    .all<{ id: string }>('SELECT otel_id AS id FROM span_traces WHERE stale OR digest IS NOT NULL')
    .map(({ id }) => id);
}
