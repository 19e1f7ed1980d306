import type { Database } from './database.ts';

export function noteChange(db: Database, traceId: string): void {
  db.run('INSERT OR REPLACE INTO changes (trace_id) VALUES (?)', traceId);
}

export function latestCursor(db: Database): number {
  return (
    db.get<{ cursor: number | null }>('SELECT max(cursor) AS cursor FROM changes')?.cursor ?? 0
  );
}

/** The traces that any process added, changed or deleted after the cursor. */
export function changesAfter(db: Database, cursor: number): { cursor: number; ids: string[] } {
  const rows = db.all<{ cursor: number; id: string }>(
    'SELECT cursor, trace_id AS id FROM changes WHERE cursor > ? ORDER BY cursor',
    cursor,
  );
  return { cursor: rows.at(-1)?.cursor ?? cursor, ids: rows.map((row) => row.id) };
}
