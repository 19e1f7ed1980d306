import type { Edits } from '../../shared/agent/agent.ts';
import type { CallArguments } from '../../shared/api/contract.ts';
import {
  stepIdOf,
  traceEventSchema,
  type Recorded,
  type TraceEvent,
} from '../../shared/trace/event.ts';
import { EMPTY_TOTALS, foldEvent } from '../../shared/trace/fold.ts';
import { packEvent, unpackEvent } from '../../shared/trace/packing.ts';
import { isOpen, type Step } from '../../shared/trace/step.ts';
import { isLive, type TraceTotals } from '../../shared/trace/summary.ts';
import { catalogueEvent, uncatalogueTrace } from './catalogue/sightings.ts';
import { noteChange } from './changes.ts';
import { contentByRef, holdContent } from './contents.ts';
import type { Database } from './database.ts';
import { findStep, tableLedger } from './ledger.ts';
import { indexEvent, unindexEvents } from './search.ts';
import { requireTrace, setOwner, totalsOf, type TraceRow } from './traces.ts';

/** SQLite's way to say no limit. */
export const ALL_ROWS = -1;
const REBUILD_PAGE_SIZE = 50;

export type EventQuery = Omit<CallArguments<'traces.events'>, 'id'>;

function editsInForce(db: Database, trace: TraceRow, seq: number): Edits {
  const started = db.get<{ seq: number }>(
    `SELECT seq FROM events INDEXED BY events_by_step
     WHERE trace = ? AND step IS NULL AND seq < ? AND type = 'run.started' ORDER BY seq DESC`,
    trace.key,
    seq,
  );
  const [event] = started ? readEvents(db, trace, { afterSeq: started.seq - 1, limit: 1 }) : [];
  return (event?.type === 'run.started' && event.agent.edits) || {};
}

/** Brings the derived tables up to date with one event. */
function derive(db: Database, trace: TraceRow, totals: TraceTotals, event: Recorded): TraceTotals {
  const traceKey = trace.key;
  const before = findStep(db, traceKey, stepIdOf(event));
  indexEvent(db, traceKey, event);
  // A call that a fork inherited is counted in its parent.
  if (event.seq > (totals.fork?.lastSeq ?? 0)) {
    const readEdits = () => editsInForce(db, trace, event.seq);
    catalogueEvent(db, event, before, { trace, readEdits });
  }
  const readEvent = (seq: number) => readEvents(db, trace, { afterSeq: seq - 1, limit: 1 });
  return foldEvent(tableLedger(db, { traceKey, seq: event.seq, readEvent }), totals, event);
}

function saveTotals(db: Database, trace: TraceRow, totals: TraceTotals): void {
  db.run('UPDATE traces SET totals = ? WHERE key = ?', JSON.stringify(totals), trace.key);
  noteChange(db, trace.id);
}

export function appendEvents(db: Database, id: string, events: Iterable<TraceEvent>): void {
  const trace = requireTrace(db, id);
  let totals = totalsOf(trace);
  for (const given of events) {
    // Parsing also fixes the order of keys, so that equal events pack to equal text.
    const event = traceEventSchema.parse(given);
    const seq = totals.lastSeq + 1;
    const packed = packEvent(event, (json) => holdContent(db, trace.key, json));
    db.run(
      'INSERT INTO events (trace, seq, type, step, packed) VALUES (?, ?, ?, ?, ?)',
      trace.key,
      seq,
      event.type,
      stepIdOf(event),
      packed,
    );
    totals = derive(db, trace, totals, { ...event, seq });
    if (event.type === 'run.ended') setOwner(db, trace, null);
  }
  saveTotals(db, trace, totals);
}

export function readEvents(db: Database, trace: TraceRow, query: EventQuery): Recorded[] {
  const { step, types, afterSeq, limit } = query;
  const rows = db.all<{ seq: number; packed: string }>(
    `SELECT seq, packed FROM events ${step === undefined ? '' : 'INDEXED BY events_by_step'}
     WHERE trace = :trace AND seq > :afterSeq ${step === undefined ? '' : 'AND step = :step'}
       AND (:types IS NULL OR type IN (SELECT value FROM json_each(:types)))
     ORDER BY seq LIMIT :limit`,
    { trace: trace.key, step, types: types ? JSON.stringify(types) : null, afterSeq, limit },
  );
  // Each event was checked when it was appended.
  return rows.map(
    ({ seq, packed }) =>
      ({ ...unpackEvent(packed, (ref) => contentByRef(db, ref)), seq }) as Recorded,
  );
}

export function packedEvents(db: Database, trace: TraceRow, limit = ALL_ROWS): string[] {
  return db
    .all<{ packed: string }>(
      'SELECT packed FROM events WHERE trace = ? ORDER BY seq LIMIT ?',
      trace.key,
      limit,
    )
    .map((row) => row.packed);
}

/** One event can change several steps. A page holds them all, even past its limit. */
export function readSteps(db: Database, trace: TraceRow, afterSeq = 0, limit = ALL_ROWS): Step[] {
  return db
    .all<{ summary: string }>(
      `SELECT summary FROM steps WHERE trace = :trace AND last_seq > :afterSeq AND last_seq <= (
         SELECT max(last_seq) FROM (
           SELECT last_seq FROM steps WHERE trace = :trace AND last_seq > :afterSeq
           ORDER BY last_seq LIMIT :limit))
       ORDER BY last_seq`,
      { trace: trace.key, afterSeq, limit },
    )
    .map((row) => JSON.parse(row.summary));
}

/** Ends a run that nobody is running, at the time of the last thing that it did. */
export function interruptRun(db: Database, id: string): void {
  const trace = requireTrace(db, id);
  const totals = totalsOf(trace);
  setOwner(db, trace, null);
  if (!isLive(totals)) return;
  const at = totals.endedAt;
  const status = 'interrupted';
  const open = readSteps(db, trace).filter(isOpen);
  appendEvents(db, id, [
    ...open.map((step): TraceEvent => ({ type: 'step.abandoned', at, step: step.id, status })),
    { type: 'run.ended', at, status, answer: null, problem: null },
  ]);
}

/** Makes the steps, the findings, the totals, the search index and the tools' figures anew from the events. */
export function rebuildTrace(db: Database, trace: TraceRow): void {
  db.run('DELETE FROM steps WHERE trace = ?', trace.key);
  db.run('DELETE FROM finding_memory WHERE trace = ?', trace.key);
  unindexEvents(db, trace.key);
  uncatalogueTrace(db, trace.key);
  let totals = EMPTY_TOTALS;
  for (;;) {
    const page = readEvents(db, trace, { afterSeq: totals.lastSeq, limit: REBUILD_PAGE_SIZE });
    if (page.length === 0) break;
    for (const event of page) totals = derive(db, trace, totals, event);
  }
  saveTotals(db, trace, totals);
}
