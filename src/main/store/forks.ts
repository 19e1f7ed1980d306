import { isInherited, type ForkPoint } from '../../shared/debug/fork-point.ts';
import { isOpen } from '../../shared/trace/step.ts';
import type { Database } from './database.ts';
import { appendEvents, copyEvents, readSteps } from './event-log.ts';
import { eventRows, type EventRow } from './event-rows.ts';
import { insertTrace, setOwner, totalsOf, requireTrace, type TraceRow } from './traces.ts';
import { newTraceId } from './transfer.ts';

export interface NewFork {
  point: ForkPoint;
  title: string;
  agentPath: string | null;
}

function* inheritedRows(db: Database, parent: TraceRow, point: ForkPoint): Generator<EventRow> {
  for (const row of eventRows(db, parent.key)) {
    if (row.seq >= point.beforeSeq) return;
    if (isInherited(point, row)) yield row;
  }
}

/**
 * The fork gets event rows of its own, so it exports whole and outlives its parent. What they
 * refer to is stored once, for both.
 */
export function forkTrace(
  db: Database,
  parent: TraceRow,
  { point, title, agentPath }: NewFork,
  owner: string,
): string {
  const id = newTraceId();
  const fork = insertTrace(db, { id, title, agentPath, source: 'run', rerunOf: null }, null);
  const inherited = inheritedRows(db, parent, point).reduce((count) => count + 1, 0);
  appendEvents(db, id, [
    { type: 'trace.forked', at: null, parent: parent.id, from: point.step, inherited },
  ]);
  copyEvents(db, id, inheritedRows(db, parent, point));

  const at = totalsOf(requireTrace(db, id)).endedAt;
  const unfinished = readSteps(db, fork).filter(isOpen);
  appendEvents(
    db,
    id,
    unfinished.map(({ id: step }) => ({ type: 'step.abandoned', at, step, status: 'cancelled' })),
  );
  setOwner(db, fork, owner);
  return id;
}
