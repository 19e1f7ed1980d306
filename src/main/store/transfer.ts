import { hash, randomBytes } from 'node:crypto';
import { fileStem } from '../../shared/export/file-stem.ts';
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
import { contentsHeldBy } from './contents.ts';
import type { Database } from './database.ts';
import { appendEvents, interruptRun, packedEvents } from './event-log.ts';
import { saveRemarks } from './remarks.ts';
import {
  deleteTrace,
  findTrace,
  insertTrace,
  requireTrace,
  summaryOf,
  type TraceRow,
} from './traces.ts';

const ID_LENGTH = 16;

export const newTraceId = (): string => randomBytes(ID_LENGTH / 2).toString('hex');

export function exportTrace(db: Database, trace: TraceRow): { fileName: string; text: string } {
  return {
    fileName: fileStem(trace) + TRACE_FILE_EXTENSION,
    text: writeTraceFile(summaryOf(trace), packedEvents(db, trace), contentsHeldBy(db, trace.key)),
  };
}

export function parseTraceBytes(bytes: Uint8Array, name: string): TraceFile {
  refuseOversized(bytes.length, MAX_TRACE_FILE_BYTES, name);
  const text = decodeText(bytes, name);
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    // Far slower, but it takes comments and names the line of a fault.
    value = parseJsonText(text, name);
  }
  return readTraceFile(value, name);
}

/**
 * A trace that is here already only gains the file's remarks. One with the same id and other
 * events, such as a later export of a longer conversation, is added beside it.
 */
export function importTrace(db: Database, file: TraceFile, source: 'import' | 'sample'): TraceRow {
  const draft = insertTrace(db, { ...file.trace, id: newTraceId(), source, agentPath: null }, null);
  appendEvents(db, draft.id, file.events);
  const events = packedEvents(db, draft);
  const eventsText = events.join('\n');

  const namesake = findTrace(db, file.trace.id);
  const sameEvents =
    namesake && packedEvents(db, namesake, events.length).join('\n') === eventsText;
  const id =
    !namesake || sameEvents ? file.trace.id : hash('sha256', eventsText).slice(0, ID_LENGTH);
  if (findTrace(db, id)) {
    deleteTrace(db, draft);
  } else {
    db.run('UPDATE traces SET id = ? WHERE key = ?', id, draft.key);
    noteChange(db, id);
    // A trace can be exported while it runs, but it does not run here.
    interruptRun(db, id);
  }
  const trace = requireTrace(db, id);
  saveRemarks(db, trace, mergeRemarks(summaryOf(trace), file.trace));
  return requireTrace(db, id);
}
