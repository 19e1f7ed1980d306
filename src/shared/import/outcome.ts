import { plural } from '../text.ts';

const MAX_IMPORT_GIGABYTES = 8;
export const MAX_IMPORT_BYTES = MAX_IMPORT_GIGABYTES * 2 ** 30;

export interface ImportProgress {
  /** From 0 to 1. Null when the input has no known size, as a pipe has not. */
  fraction: number | null;
  traces: number;
}

/** Something in the file that was left out. */
export interface ImportProblem {
  line: number;
  message: string;
}

export interface ImportOutcome {
  /** Each of the file's traces once, in its order. */
  traces: { id: string; isNew: boolean }[];
  formats: string[];
  /** Only the first ones. */
  problems: ImportProblem[];
  problemCount: number;
}

/** What the import route sends: progress, and then one of the others. */
export type ImportNews =
  | { progress: ImportProgress }
  | { outcome: ImportOutcome }
  | { error: string };

export const fileTooLarge = (name: string): string =>
  `${name} is larger than the limit of ${MAX_IMPORT_GIGABYTES} GB. Split it between lines.`;

export function describeImported(traces: ImportOutcome['traces']): string {
  const added = traces.filter(({ isNew }) => isNew).length;
  const known = traces.length - added;
  const were = known === 1 ? 'was' : 'were';
  if (added === 0) return `${plural(known, 'trace')} ${were} here already.`;
  const rest = known > 0 ? ` Another ${known.toLocaleString('en-US')} ${were} here already.` : '';
  return `Imported ${plural(added, 'trace')}.${rest}`;
}
