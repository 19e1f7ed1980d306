import type { Edits } from '../../shared/agent/agent.ts';
import type { CallArguments } from '../../shared/api/contract.ts';
import {
  stepIdOf,
  type EventType,
  type Recorded,
  type TraceEvent,
} from '../../shared/trace/event.ts';
import { EMPTY_TOTALS, foldEvent } from '../../shared/trace/fold.ts';
import { isOpen, type Step } from '../../shared/trace/step.ts';
import { isLive, type TraceTotals } from '../../shared/trace/summary.ts';
import { Unpacker } from '../../shared/trace/unpacking.ts';
import { catalogueEvent, uncatalogueTrace } from './catalogue/sightings.ts';
import { noteChange } from './changes.ts';
import { contentByKey, holdContentByKey, keyOfRef } from './contents.ts';
import type { Database } from './database.ts';
import { eventRows, EventWriter, type EventRow } from './event-rows.ts';
import { tableLedger } from './ledger.ts';
import { PAGE_EVENTS } from './pages.ts';
import { indexEvent, unindexEvents } from './search.ts';
import { stepLinesAfter } from './step-rows.ts';
import { packerOf, releasePacker } from './trace-packer.ts';
import { requireTrace, setOwner, totalsOf, type TraceRow } from './traces.ts';

/** SQLite's way to say no limit. */
export const ALL_ROWS = -1;
/** The steps are written this often, which bounds what waits in memory. */
const EVENTS_PER_FLUSH = 8 * PAGE_EVENTS;

export interface EventQuery extends Omit<CallArguments<'traces.events'>, 'id' | 'types'> {
  types?: readonly EventType[] | undefined;
}

const unpackerOf = (db: Database, maxRemembered?: number) =>
  new Unpacker((ref) => contentByKey(db, keyOfRef(ref)), maxRemembered);

const unpackRow = (unpacker: Unpacker, { seq, packed }: EventRow) =>
  Object.assign(unpacker.event(packed), { seq }) as Recorded;

function* firstOf<Item>(items: Iterable<Item>, limit: number): Generator<Item> {
  let count = 0;
  if (limit === 0) return;
  for (const item of items) {
    yield item;
    if (++count === limit) return;
  }
}

function editsInForce(db: Database, trace: TraceRow, beforeSeq: number): Edits {
  const row = [...eventRows(db, trace.key, { step: null })].findLast(
    ({ type, seq }) => type === 'run.started' && seq < beforeSeq,
  );
  const event = row && unpackRow(unpackerOf(db), row);
  return (event?.type === 'run.started' && event.agent.edits) || {};
}

/** Brings the derived tables up to date with events. Those before a full page must be stored. */
function derive(db: Database, trace: TraceRow, from: TraceTotals, events: Iterable<Recorded>) {
  const ledger = tableLedger(db, trace.key, from.lastSeq, (row) => unpackRow(unpackerOf(db), row));
  let edits: Edits | undefined;
  const readEdits = () => (edits ??= editsInForce(db, trace, from.lastSeq + 1));
  const context = { trace, readEdits };
  let totals = from;
  for (const event of events) {
    const step = stepIdOf(event);
    if (event.type === 'run.started') edits = event.agent.edits ?? {};
    ledger.add(event);
    indexEvent(db, trace.key, event);
    // A call that a fork inherited is counted in its parent.
    if (event.seq > (totals.fork?.lastSeq ?? 0)) {
      catalogueEvent(db, event, step === null ? undefined : ledger.step(step), context);
    }
    totals = foldEvent(ledger, totals, event);
    if (event.seq % EVENTS_PER_FLUSH === 0) ledger.flushSteps();
  }
  ledger.flushSteps();
  // Nothing is appended to spans that have ended: a late one makes their events anew.
  if (trace.source !== 'otlp' || isLive(totals)) ledger.flushMemory();
  else if (from.lastSeq > 0) db.run('DELETE FROM finding_memory WHERE trace = ?', trace.key);
  db.run('UPDATE traces SET totals = ? WHERE key = ?', JSON.stringify(totals), trace.key);
  noteChange(db, trace.id);
}

interface PackedEvent {
  /** It is given its `seq`, so it must be the store's own copy. */
  event: TraceEvent;
  packed: string;
}

function appendPacked(db: Database, trace: TraceRow, events: Iterable<PackedEvent>): void {
  const totals = totalsOf(trace);
  const writer = new EventWriter(db, trace.key);
  function* inserted(): Generator<Recorded> {
    let seq = totals.lastSeq;
    for (const { event, packed } of events) {
      writer.add({ seq: ++seq, type: event.type, step: stepIdOf(event), packed });
      yield Object.assign(event, { seq });
      if (event.type !== 'run.ended') continue;
      setOwner(db, trace, null);
      releasePacker(db, trace.key);
    }
    writer.flush();
  }
  derive(db, trace, totals, inserted());
}

function append(db: Database, id: string, events: Iterable<TraceEvent>, isOwn: boolean): void {
  const trace = requireTrace(db, id);
  const { checker, packer } = packerOf(db, trace.key);
  function* packed(): Generator<PackedEvent> {
    for (const given of events) {
      const event = isOwn ? given : checker.check(given);
      yield { event, packed: packer.event(event) };
    }
  }
  appendPacked(db, trace, packed());
}

export function appendEvents(db: Database, id: string, events: Iterable<TraceEvent>): void {
  append(db, id, events, false);
}

/** Takes over events that this thread has made from checked records, and does not check them. */
export function appendOwnEvents(db: Database, id: string, events: Iterable<TraceEvent>): void {
  append(db, id, events, true);
}

/** Appends another trace's events as they are packed, and holds all that they refer to. */
export function copyEvents(db: Database, id: string, rows: Iterable<EventRow>): void {
  const trace = requireTrace(db, id);
  const unpacker = new Unpacker((ref) => {
    holdContentByKey(db, trace.key, keyOfRef(ref));
    return contentByKey(db, keyOfRef(ref));
  });
  function* copied(): Generator<PackedEvent> {
    for (const { packed } of rows) yield { event: unpacker.event(packed) as TraceEvent, packed };
  }
  appendPacked(db, trace, copied());
}

/** Calls that sent the same message or tool list share one object. */
export function readEvents(db: Database, trace: TraceRow, query: EventQuery): Recorded[] {
  const { types, limit } = query;
  const unpacker = unpackerOf(db, Infinity);
  // A run's own events belong to no step, so the pages without any need not be read.
  const step = query.step ?? (types?.every((type) => type.startsWith('run.')) ? null : undefined);
  const rows = eventRows(db, trace.key, { ...query, step }).filter(
    ({ type }) => types?.includes(type) ?? true,
  );
  return Array.from(firstOf(rows, limit), (row) => unpackRow(unpacker, row));
}

/** One at a time and without their `seq`, for a trace that may not fit in memory. */
export function eachEvent(db: Database, trace: TraceRow, limit = ALL_ROWS): Iterable<unknown> {
  const unpacker = unpackerOf(db);
  return firstOf(eventRows(db, trace.key), limit).map(({ packed }) => unpacker.event(packed));
}

export function readSteps(db: Database, trace: TraceRow, afterSeq = 0, limit = Infinity): Step[] {
  return stepLinesAfter(db, trace.key, afterSeq, limit).map((line) => JSON.parse(line));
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
  const unpacker = unpackerOf(db);
  const events = eventRows(db, trace.key).map((row) => unpackRow(unpacker, row));
  derive(db, trace, EMPTY_TOTALS, events);
}
