import { hash, randomBytes } from 'node:crypto';
import { fileStem } from '../../shared/export/file-stem.ts';
import { jsonOrNothing } from '../../shared/json.ts';
import { mergeRemarks } from '../../shared/trace/remarks.ts';
import {
  MAX_TRACE_FILE_BYTES,
  type TraceFile,
  readTraceFile,
  TRACE_FILE_EXTENSION,
  writeTraceFile,
} from '../../shared/trace/trace-file.ts';
import { parseJsonText } from '../files/json-text.ts';
import { decodeText, refuseOversized } from '../files/text-file.ts';
import { noteChange } from './changes.ts';
import type { Database } from './database.ts';
import { appendEvents, interruptRun } from './event-log.ts';
import { portableEvents } from './portable-events.ts';
import { saveRemarks } from './remarks.ts';
import { DRAFT_PREFIX } from './set-aside-ids.ts';
import {
  deleteTrace,
  findTrace,
  insertTrace,
  requireTrace,
  summaryOf,
  totalsOf,
  type TraceRow,
} from './traces.ts';

const ID_LENGTH = 16;

export const newTraceId = (): string => randomBytes(ID_LENGTH / 2).toString('hex');

export function exportTrace(db: Database, trace: TraceRow): { fileName: string; text: string } {
  const { events, contents } = portableEvents(db, trace);
  return {
    fileName: fileStem(trace) + TRACE_FILE_EXTENSION,
    text: writeTraceFile(summaryOf(trace), events, contents),
  };
}

export function parseTraceBytes(bytes: Uint8Array, name: string): TraceFile {
  refuseOversized(bytes.length, MAX_TRACE_FILE_BYTES, name);
  const text = decodeText(bytes, name);
  // The second is far slower, but it takes comments and names a fault.
  return readTraceFile(jsonOrNothing(text) ?? parseJsonText(text, name), name);
}

/** An import is written under an id that no list shows, and gets its own once it is whole. */
export function insertDraft(db: Database, file: TraceFile, source: 'import' | 'sample'): TraceRow {
  const id = DRAFT_PREFIX + newTraceId();
  return insertTrace(db, { ...file.trace, id, source, agentPath: null }, null);
}

function eventsHash(db: Database, trace: TraceRow, limit?: number): string {
  return hash('sha256', portableEvents(db, trace, limit).events.join('\n')).slice(0, ID_LENGTH);
}

/**
 * The file's own id, unless a trace has that id and other events, such as an earlier export of a
 * shorter conversation. It only reads.
 */
export function idForDraft(db: Database, draftId: string, file: TraceFile): string {
  const namesake = findTrace(db, file.trace.id);
  if (!namesake) return file.trace.id;
  const draft = requireTrace(db, draftId);
  const own = eventsHash(db, draft);
  return eventsHash(db, namesake, totalsOf(draft).lastSeq) === own ? file.trace.id : own;
}

/** A trace that is here already only gains the file's remarks. Says whether the draft was kept. */
export function settleDraft(db: Database, draft: TraceRow, id: string, file: TraceFile): boolean {
  const isNew = !findTrace(db, id);
  if (isNew) {
    db.run('UPDATE traces SET id = ? WHERE key = ?', id, draft.key);
    noteChange(db, id);
    // A trace can be exported while it runs, but it does not run here.
    interruptRun(db, id);
  } else {
    deleteTrace(db, draft);
  }
  const trace = requireTrace(db, id);
  saveRemarks(db, trace, mergeRemarks(summaryOf(trace), file.trace));
  return isNew;
}

/** All of it inside the caller's transaction, which suits only a small file. */
export function importTrace(db: Database, file: TraceFile, source: 'import' | 'sample'): TraceRow {
  const draft = insertDraft(db, file, source);
  appendEvents(db, draft.id, file.events);
  const id = idForDraft(db, draft.id, file);
  settleDraft(db, draft, id, file);
  return requireTrace(db, id);
}
