import { blockOf, linesOf, type Block } from './blocks.ts';
import type { Database } from './database.ts';

// A trace's events are stored in pages, by `seq`, and each step in the page of its latest change.
// An append adds a block to the last page, whose blocks become one when it fills or its run ends.

export const PAGE_EVENTS = 128;
/** Under this name, `step_pages` has the events that belong to no step. */
export const NO_STEP = '';

export type PagedTable = 'events' | 'steps';

export const pageOf = (seq: number): number => Math.floor((seq - 1) / PAGE_EVENTS);
export const firstSeqOf = (page: number): number => page * PAGE_EVENTS + 1;

function statementsOf(table: PagedTable) {
  return {
    read: `SELECT data FROM ${table} WHERE trace = ? AND page = ? ORDER BY rowid`,
    add: `INSERT INTO ${table} (trace, page, data) VALUES (?, ?, ?)`,
    clear: `DELETE FROM ${table} WHERE trace = ? AND page = ?`,
  };
}

const SQL = { events: statementsOf('events'), steps: statementsOf('steps') };

export interface Page {
  table: PagedTable;
  trace: number;
  page: number;
}

export function readPage(db: Database, { table, trace, page }: Page): string[] {
  return db.all<{ data: Block }>(SQL[table].read, trace, page).flatMap(({ data }) => linesOf(data));
}

/** The block is not compressed, since it will soon be joined with the others. */
export function addToPage(db: Database, { table, trace, page }: Page, lines: string[]): void {
  if (lines.length > 0) db.run(SQL[table].add, trace, page, lines.join('\n'));
}

export function rewritePage(db: Database, { table, trace, page }: Page, lines: string[]): void {
  db.run(SQL[table].clear, trace, page);
  if (lines.length > 0) db.run(SQL[table].add, trace, page, blockOf(lines));
}

export function noteStepsOfPage(
  db: Database,
  { trace, page }: Page,
  steps: Iterable<string>,
): void {
  const sql = 'INSERT OR IGNORE INTO step_pages VALUES (?, ?, ?)';
  for (const step of steps) db.run(sql, trace, step, page);
}

/** In order. */
export function pagesOfStep(db: Database, trace: number, step: string): number[] {
  const sql = 'SELECT page FROM step_pages WHERE trace = ? AND step = ? ORDER BY page';
  return db.all<{ page: number }>(sql, trace, step).map(({ page }) => page);
}
