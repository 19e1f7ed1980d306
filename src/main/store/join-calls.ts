import { eventsOfType, stepIdOf, type TraceEvent } from '../../shared/trace/event.ts';
import { isLive } from '../../shared/trace/summary.ts';
import { replaceEvents } from './captured.ts';
import type { Database } from './database.ts';
import { ALL_ROWS, appendEvents, readEvents } from './event-log.ts';
import { findStep } from './step-rows.ts';
import { deleteTrace, findTrace, requireTrace, totalsOf, type TraceRow } from './traces.ts';
import {
  addWitnessed,
  argumentsHashOf,
  findPartner,
  hasJoinedCalls,
  joinedTo,
  markJoined,
  type Joined,
} from './witnessed-calls.ts';

// The proxy and a tap are separate processes, and either can be first to store a call that both saw.
// So the store joins the two, in the transaction of whichever comes second.

/** The proxy's step keeps its own call and result, which are what the model said and saw. */
function asTapped(event: TraceEvent, { step, server }: Joined): TraceEvent[] {
  const { at } = event;
  switch (event.type) {
    case 'tool.started':
      return [{ type: 'tool.tapped', at, step, server, moment: 'sent' }];
    case 'tool.ended':
    case 'step.abandoned':
      return [{ type: 'tool.tapped', at, step, server, moment: 'ended' }];
    case 'tool.progress':
    case 'mcp.frame':
    case 'server.log':
      return [{ ...event, step }];
    default:
      return [];
  }
}

/** Hands the events of joined calls to the proxy's traces, and gives those that stay. */
function handOver(db: Database, tap: TraceRow, events: readonly TraceEvent[]): TraceEvent[] {
  return events.filter((event) => {
    const joined = joinedTo(db, tap.key, stepIdOf(event));
    if (joined && findTrace(db, joined.traceId)) {
      appendEvents(db, joined.traceId, asTapped(event, joined));
    }
    return !joined;
  });
}

/** Some clients start a server for each call, and would leave a trace of handshakes for each. */
function dropIfEmptied(db: Database, id: string): void {
  const tap = requireTrace(db, id);
  const totals = totalsOf(tap);
  if (!isLive(totals) && totals.steps === 0 && hasJoinedCalls(db, tap.key)) deleteTrace(db, tap);
}

function appendTapped(db: Database, tap: TraceRow, events: TraceEvent[]): void {
  const [started] = eventsOfType(events, 'capture.started');
  const server = started?.origin ?? totalsOf(tap).capture?.origin ?? '';
  for (const request of eventsOfType(events, 'tool.requested')) {
    const { step, name, at } = request;
    if (at === null) continue;
    const place = { trace: tap.key, traceId: tap.id, step, source: 'tap', server } as const;
    const tapped = { ...place, name, at, argumentsHash: argumentsHashOf(request) };
    addWitnessed(db, tapped);
    const asked = findPartner(db, tapped);
    if (asked) markJoined(db, tapped, asked);
  }
  appendEvents(db, tap.id, handOver(db, tap, events));
  dropIfEmptied(db, tap.id);
}

function appendProxied(db: Database, proxied: TraceRow, events: TraceEvent[]): void {
  appendEvents(db, proxied.id, events);
  const taps = new Set<string>();
  for (const request of eventsOfType(events, 'tool.requested')) {
    const { step, name, parent } = request;
    const at = findStep(db, proxied.key, parent)?.startedAt ?? null;
    if (at === null) continue;
    const place = { trace: proxied.key, traceId: proxied.id, step, source: 'proxy' } as const;
    const asked = { ...place, name, at, server: null, argumentsHash: argumentsHashOf(request) };
    const tapped = findPartner(db, asked);
    if (tapped) {
      markJoined(db, tapped, asked);
      taps.add(tapped.traceId);
    } else {
      addWitnessed(db, asked);
    }
  }
  for (const id of taps) {
    const tap = requireTrace(db, id);
    replaceEvents(db, id, handOver(db, tap, readEvents(db, tap, { afterSeq: 0, limit: ALL_ROWS })));
    dropIfEmptied(db, id);
  }
}

/** Appends to any trace. A call that the proxy and a tap both saw is kept once, with the proxy. */
export function appendJoining(db: Database, id: string, events: TraceEvent[]): void {
  const trace = requireTrace(db, id);
  if (trace.source === 'tap') appendTapped(db, trace, events);
  else if (trace.source === 'proxy') appendProxied(db, trace, events);
  else appendEvents(db, id, events);
}
