import { hash } from 'node:crypto';
import { EventChecker } from '../../shared/trace/event-checker.ts';
import { Packer } from '../../shared/trace/packing.ts';
import type { Database } from './database.ts';
import { eachEvent } from './event-log.ts';
import type { TraceRow } from './traces.ts';

/** 132 bits of SHA-256. */
const REF_LENGTH = 22;

export const contentRef = (json: string): string =>
  hash('sha256', json, 'base64url').slice(0, REF_LENGTH);

/** A trace as its file has it: keys in a fixed order, and hashes for references. */
export function portableEvents(db: Database, trace: TraceRow, limit?: number) {
  const checker = new EventChecker();
  const byRef = new Map<string, string>();
  const packer = new Packer((json) => {
    const ref = contentRef(json);
    byRef.set(ref, json);
    return ref;
  });
  const events = Array.from(eachEvent(db, trace, limit), (event) =>
    packer.event(checker.check(event)),
  );
  const contents = Array.from(byRef, ([ref, json]) => ({ ref, json }));
  return { events, contents: contents.sort((a, b) => (a.ref < b.ref ? -1 : 1)) };
}
