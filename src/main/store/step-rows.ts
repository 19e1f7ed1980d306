import type { Step } from '../../shared/trace/step.ts';
import type { Database } from './database.ts';
import { addToPage, pageOf, pagesOfStep, readPage, rewritePage, type Page } from './pages.ts';

// A line is a step's JSON, with its id first. In the last page, a later line replaces an earlier.

const ID = /^\{"id":"(?:[^"\\]|\\.)*"/;
/** No text can pass for this, since the quotes in one are escaped. */
const LAST_SEQ = /,"lastSeq":(\d+)/;
const startOf = (id: string) => `{"id":${JSON.stringify(id)}`;

const stepPage = (trace: number, page: number): Page => ({ table: 'steps', trace, page });

/** By the start of each line. */
function latestLines(db: Database, page: Page): Map<string | undefined, string> {
  return new Map(readPage(db, page).map((line) => [ID.exec(line)?.[0], line]));
}

export function findStep(db: Database, trace: number, id: string | null): Step | undefined {
  if (id === null) return undefined;
  const start = startOf(id);
  // It is in the last of them, unless the steps are behind the events.
  for (const page of pagesOfStep(db, trace, id).toReversed()) {
    const line = readPage(db, stepPage(trace, page)).findLast((each) => each.startsWith(start));
    if (line !== undefined) return JSON.parse(line);
  }
  return undefined;
}

/** The JSON of those that changed after a `seq`, in the order of their latest changes. */
function* linesAfter(db: Database, trace: number, afterSeq: number) {
  const pages = db.all<{ page: number }>(
    'SELECT DISTINCT page FROM steps WHERE trace = ? AND page >= ? ORDER BY page',
    trace,
    pageOf(afterSeq + 1),
  );
  for (const { page } of pages) {
    const changes = Array.from(latestLines(db, stepPage(trace, page)).values(), (line) => ({
      line,
      seq: Number(LAST_SEQ.exec(line)?.[1]),
    }));
    yield* changes.filter(({ seq }) => seq > afterSeq).sort((a, b) => a.seq - b.seq);
  }
}

export function stepsAfter(db: Database, trace: number, afterSeq: number): IteratorObject<Step> {
  return linesAfter(db, trace, afterSeq).map(({ line }) => JSON.parse(line));
}

/** One event can change several steps. They all come, even past the limit. */
export function stepLinesAfter(
  db: Database,
  trace: number,
  afterSeq: number,
  limit: number,
): string[] {
  const lines: string[] = [];
  let previousSeq = afterSeq;
  for (const { line, seq } of linesAfter(db, trace, afterSeq)) {
    if (lines.length >= limit && seq !== previousSeq) break;
    lines.push(line);
    previousSeq = seq;
  }
  return lines;
}

export interface ChangedStep {
  step: Step;
  /** Its `lastSeq` in the table, unless it is new. */
  storedSeq: number | undefined;
}

/** The events began in the page `first`. All pages but the `open` one are left as one block. */
export function saveSteps(
  db: Database,
  trace: number,
  changed: readonly ChangedStep[],
  first: number,
  open: number | null,
): void {
  const arriving = Map.groupBy(changed, ({ step }) => pageOf(step.lastSeq));
  const leaving = Map.groupBy(changed, ({ storedSeq, step }) => pageOf(storedSeq ?? step.lastSeq));
  for (const number of new Set([...leaving.keys(), ...arriving.keys(), first])) {
    const page = stepPage(trace, number);
    const added = (arriving.get(number) ?? []).map(({ step }) => JSON.stringify(step));
    if (number === open) {
      addToPage(db, page, added);
      continue;
    }
    const kept = latestLines(db, page);
    for (const { step } of leaving.get(number) ?? []) kept.delete(startOf(step.id));
    rewritePage(db, page, [...kept.values(), ...added]);
  }
}
