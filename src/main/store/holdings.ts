import type { Database } from './database.ts';

/** A row has one bit for each of so many keys, since a trace's contents mostly follow each other. */
const ROW_KEYS = 30;

const rowOf = (key: number) => Math.floor(key / ROW_KEYS);
const bitOf = (key: number) => 1 << (key % ROW_KEYS);

/** Which traces use which contents. What is added is written when the transaction ends. */
export class Holdings {
  readonly #db: Database;
  readonly #added = new Map<number, Map<number, number>>();

  constructor(db: Database) {
    this.#db = db;
  }

  add(trace: number, key: number): void {
    let rows = this.#added.get(trace);
    if (!rows) this.#added.set(trace, (rows = new Map()));
    rows.set(rowOf(key), (rows.get(rowOf(key)) ?? 0) | bitOf(key));
    this.#db.defer(this.#write);
  }

  has(trace: number, key: number): boolean {
    if ((this.#added.get(trace)?.get(rowOf(key)) ?? 0) & bitOf(key)) return true;
    const sql = 'SELECT 1 FROM holdings WHERE trace = ? AND row = ? AND bits & ?';
    return this.#db.get(sql, trace, rowOf(key), bitOf(key)) !== undefined;
  }

  readonly #write = (): void => {
    const sql = `INSERT INTO holdings VALUES (?, ?, ?)
      ON CONFLICT DO UPDATE SET bits = bits | excluded.bits`;
    for (const [trace, rows] of this.#added) {
      for (const [row, bits] of rows) this.#db.run(sql, trace, row, bits);
    }
    this.#added.clear();
  };
}

function heldByNone(db: Database, row: number, bits: number): number {
  const sql = 'SELECT bits FROM holdings WHERE row = ? AND bits & ? LIMIT 1';
  const other = bits === 0 ? undefined : db.get<{ bits: number }>(sql, row, bits);
  return other ? heldByNone(db, row, bits & ~other.bits) : bits;
}

/** Gives the keys that no trace holds any more, in order. */
export function releaseHoldings(db: Database, trace: number): number[] {
  const rows = db.all<{ row: number; bits: number }>(
    'SELECT row, bits FROM holdings WHERE trace = ? ORDER BY row',
    trace,
  );
  db.run('DELETE FROM holdings WHERE trace = ?', trace);
  return rows.flatMap(({ row, bits }) => {
    const freed = heldByNone(db, row, bits);
    const keys = Array.from({ length: ROW_KEYS }, (_, place) => row * ROW_KEYS + place);
    return keys.filter((key) => freed & bitOf(key));
  });
}
