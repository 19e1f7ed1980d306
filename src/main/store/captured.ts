import type { TraceEvent } from '../../shared/trace/event.ts';
import { EMPTY_TOTALS } from '../../shared/trace/fold.ts';
import { uncatalogueTrace } from './catalogue/sightings.ts';
import { dropContentsOf } from './contents.ts';
import type { Database } from './database.ts';
import { appendEvents } from './event-log.ts';
import type { Owners } from './owners.ts';
import { insertTrace, requireTrace, totalsOf } from './traces.ts';
import type { NewTrace, TraceRow } from './traces.ts';
import { newTraceId } from './transfer.ts';

/** Starts the trace's next revision. It goes on holding its contents. */
export function clearEvents(db: Database, trace: TraceRow): void {
  uncatalogueTrace(db, trace.key);
  for (const table of ['events', 'step_pages', 'steps', 'finding_memory', 'mentions']) {
    db.run(`DELETE FROM ${table} WHERE trace = ?`, trace.key);
  }
  const totals = { ...EMPTY_TOTALS, revision: (totalsOf(trace).revision ?? 0) + 1 };
  db.run('UPDATE traces SET totals = ? WHERE key = ?', JSON.stringify(totals), trace.key);
}

/** For a source whose late parts change what came before. Call it inside a transaction. */
export function replaceEvents(db: Database, id: string, events: Iterable<TraceEvent>): void {
  const trace = requireTrace(db, id);
  dropContentsOf(db, trace.key);
  clearEvents(db, trace);
  appendEvents(db, id, events);
}

/** The traces of runs that another program made. */
export function capturedOperations(db: Database, owners: Owners) {
  return {
    /** A trace to append to, which this process owns until a `run.ended`. */
    openCaptured: (heading: Pick<NewTrace, 'title' | 'source'>) =>
      db.write(() => {
        const trace = { ...heading, id: newTraceId(), agentPath: null, rerunOf: null };
        return insertTrace(db, trace, owners.self()).id;
      }),
  };
}
