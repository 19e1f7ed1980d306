import { hash } from 'node:crypto';
import { isLog, type TraceRecord } from '../../shared/spans/span.ts';
import { Unpacker } from '../../shared/trace/unpacking.ts';
import { blockOf, linesOf, type Block } from './blocks.ts';
import { contentByKey, keyOfRef } from './contents.ts';
import type { Database } from './database.ts';
import { packerOf } from './trace-packer.ts';

const HASH_BYTES = 12;
const LIST_FIELDS = new Set(['history', 'offered']);

/** The stored records of one trace. A message is packed and unpacked once, however many hold it. */
export class SpanShelf {
  readonly #db: Database;
  readonly #traceKey: number;
  /** The batch that was just added, which need not be unpacked. */
  #added: { key: number; records: TraceRecord[] } | undefined;

  constructor(db: Database, traceKey: number) {
    this.#db = db;
    this.#traceKey = traceKey;
  }

  readonly #get = (ref: string): string => contentByKey(this.#db, keyOfRef(ref));

  #pack({ context, tools, resource, ...fields }: TraceRecord): string {
    const { packer } = packerOf(this.#db, this.#traceKey);
    const history = context && packer.list('context', context);
    const offered = tools && packer.list('tools', tools);
    return packer.event(Object.assign(fields, { history, offered, source: packer.item(resource) }));
  }

  #isNew(identity: string): boolean {
    const short = hash('sha256', identity, 'buffer').subarray(0, HASH_BYTES);
    const sql = 'INSERT OR IGNORE INTO span_hashes VALUES (?, ?)';
    return this.#db.run(sql, this.#traceKey, short).changes > 0;
  }

  /** Says whether any was new. */
  add(given: readonly TraceRecord[]): boolean {
    const records: TraceRecord[] = [];
    const lines: string[] = [];
    const lastOfTick = new Map<string, string>();
    const repeats = new Map<string, number>();
    for (const record of given) {
      const line = this.#pack(record);
      // On a coarse clock, a history that says the same thing twice has two equal logs.
      if (isLog(record) && record.kind === 'message') {
        const tick = `${record.spanId} ${record.startedAt}`;
        const last = lastOfTick.get(tick);
        if (last !== line) repeats.set(line, (repeats.get(line) ?? -1) + 1);
        lastOfTick.set(tick, line);
      }
      if (!this.#isNew(`${repeats.get(line) ?? 0} ${line}`)) continue;
      records.push(record);
      lines.push(line);
    }
    if (lines.length === 0) return false;
    const { lastInsertRowid } = this.#db.run(
      'INSERT INTO span_batches (trace, data) VALUES (?, ?)',
      this.#traceKey,
      blockOf(lines, 'small'),
    );
    this.#added = { key: Number(lastInsertRowid), records };
    return true;
  }

  /** Rises with each batch that is added. */
  get batches(): number {
    const sql = 'SELECT count(*) AS count FROM span_batches WHERE trace = ?';
    return this.#db.get<{ count: number }>(sql, this.#traceKey)?.count ?? 0;
  }

  hasMoreThan(records: number): boolean {
    const sql = 'SELECT 1 FROM span_hashes WHERE trace = ? LIMIT 1 OFFSET ?';
    return this.#db.get(sql, this.#traceKey, records) !== undefined;
  }

  /** In the order of arrival. */
  read(): TraceRecord[] {
    const unpacker = new Unpacker(this.#get, Infinity);
    const unpack = (line: string) => {
      const { history, offered, source, ...fields } = unpacker.event(line, LIST_FIELDS);
      return {
        ...fields,
        ...(history !== undefined && { context: history }),
        ...(offered !== undefined && { tools: offered }),
        resource: unpacker.item(String(source)),
      } as TraceRecord;
    };
    return this.#db
      .all<{ key: number; data: Block }>(
        'SELECT key, data FROM span_batches WHERE trace = ? ORDER BY key',
        this.#traceKey,
      )
      .flatMap(({ key, data }) =>
        key === this.#added?.key ? this.#added.records : linesOf(data).map(unpack),
      );
  }
}
