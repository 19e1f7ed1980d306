import type { EventType } from '../../shared/trace/event.ts';
import type { Database } from './database.ts';
import {
  addToPage,
  firstSeqOf,
  NO_STEP,
  noteStepsOfPage,
  PAGE_EVENTS,
  pageOf,
  pagesOfStep,
  readPage,
  rewritePage,
} from './pages.ts';

export interface EventRow {
  seq: number;
  type: EventType;
  step: string | null;
  packed: string;
}

export interface RowQuery {
  afterSeq?: number | undefined;
  /** Null for the events that belong to no step. */
  step?: string | null | undefined;
}

const lineOf = ({ type, step, packed }: EventRow) => `${type}\t${JSON.stringify(step)}\t${packed}`;

function rowOf(line: string, seq: number): EventRow {
  const [type, step = '', packed = ''] = line.split('\t');
  return { seq, type: type as EventType, step: JSON.parse(step), packed };
}

function* pagesFrom(first: number): Generator<number> {
  for (let page = first; ; page++) yield page;
}

/** A page at a time, so that the caller can write in between. */
export function* eventRows(
  db: Database,
  trace: number,
  { afterSeq = 0, step }: RowQuery = {},
): Generator<EventRow> {
  const firstPage = pageOf(afterSeq + 1);
  const mark = step === undefined ? '' : `\t${JSON.stringify(step)}\t`;
  const pages =
    step === undefined
      ? pagesFrom(firstPage)
      : pagesOfStep(db, trace, step ?? NO_STEP).filter((page) => page >= firstPage);
  for (const page of pages) {
    const lines = readPage(db, { table: 'events', trace, page });
    for (const [place, line] of lines.entries()) {
      const seq = firstSeqOf(page) + place;
      if (seq > afterSeq && line.startsWith(mark, line.indexOf('\t'))) yield rowOf(line, seq);
    }
    if (lines.length < PAGE_EVENTS) return;
  }
}

/** Appends to one trace. The table is behind until `flush`. */
export class EventWriter {
  readonly #db: Database;
  readonly #trace: number;
  #rows: EventRow[] = [];

  constructor(db: Database, trace: number) {
    this.#db = db;
    this.#trace = trace;
  }

  add(row: EventRow): void {
    this.#rows.push(row);
    if (row.seq % PAGE_EVENTS === 0) this.flush();
  }

  flush(): void {
    const rows = this.#rows;
    const last = rows.at(-1);
    if (!last) return;
    this.#rows = [];
    const page = { table: 'events', trace: this.#trace, page: pageOf(last.seq) } as const;
    const lines = rows.map(lineOf);
    if (last.seq % PAGE_EVENTS === 0 || rows.some(({ type }) => type === 'run.ended')) {
      rewritePage(this.#db, page, [...readPage(this.#db, page), ...lines]);
    } else {
      addToPage(this.#db, page, lines);
    }
    noteStepsOfPage(this.#db, page, new Set(rows.map(({ step }) => step ?? NO_STEP)));
  }
}
