import type { Note } from '../trace/decision.ts';

export type WarningCode =
  | 'repaired-output'
  | 'repaired-response'
  | 'duplicate-key'
  | 'imprecise-number'
  | 'invented-observation'
  | 'ignored-action'
  | 'ignored-text'
  | 'leaked-call'
  | 'finish-mismatch';

export type ErrorCode = 'cut-off' | 'empty-reply' | 'unparseable-reply' | 'unparseable-arguments';

export function warning(code: WarningCode, message: string): Note {
  return { code, severity: 'warning', message };
}

export function repaired(message: string): Note {
  return warning('repaired-output', message);
}

export function errorNote(code: ErrorCode, message: string): Note {
  return { code, severity: 'error', message };
}

export function distinctNotes(notes: readonly Note[]): Note[] {
  return [...new Map(notes.map((note) => [note.message, note])).values()];
}
