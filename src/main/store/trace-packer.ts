import { EventChecker } from '../../shared/trace/event-checker.ts';
import { Packer } from '../../shared/trace/packing.ts';
import { holdContent, holdsContent, keyOfRef, refOfKey } from './contents.ts';
import type { Database } from './database.ts';

/** Traces that are written at once, as by a suite or the proxy. */
const MAX_TRACES = 16;

interface TracePacker {
  checker: EventChecker;
  packer: Packer;
}

const packers = new WeakMap<Database, { rollbacks: number; byTrace: Map<number, TracePacker> }>();

/**
 * It lasts from one append to the next, so that a live run packs only what each turn adds. It asks
 * the database what the trace still holds, so another process cannot mislead it. A rollback frees
 * keys for other contents, and so ends it.
 */
export function packerOf(db: Database, traceKey: number): TracePacker {
  const { rollbacks } = db;
  const known = packers.get(db);
  const byTrace = known?.rollbacks === rollbacks ? known.byTrace : new Map<number, TracePacker>();
  packers.set(db, { rollbacks, byTrace });
  const found = byTrace.get(traceKey) ?? {
    checker: new EventChecker(),
    packer: new Packer(
      (json) => refOfKey(holdContent(db, traceKey, json)),
      (ref) => holdsContent(db, traceKey, keyOfRef(ref)),
    ),
  };
  byTrace.delete(traceKey);
  byTrace.set(traceKey, found);
  const [stalest = traceKey] = byTrace.keys();
  if (byTrace.size > MAX_TRACES) byTrace.delete(stalest);
  return found;
}

/** Lets go of the histories and bodies that it remembers. */
export function releasePacker(db: Database, traceKey: number): void {
  packers.get(db)?.byTrace.delete(traceKey);
}
