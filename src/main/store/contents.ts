import { hash } from 'node:crypto';
import { blockOf, linesOf, type Block } from './blocks.ts';
import { LostValue } from './database-errors.ts';
import type { Database } from './database.ts';
import { Holdings, releaseHoldings } from './holdings.ts';

// A content is a JSON text that is stored once, under a key that is never used again. The new
// contents of a transaction are compressed together, in packs.

/** Reading one content expands its whole pack. */
const MAX_PACK_LENGTH = 64_000;
/** Of the texts that are remembered as stored, and of those that are remembered as read. */
const MAX_NOTED_LENGTH = 2_000_000;
const DELETED = '';

/** It only narrows a search, in which the texts are compared, so four bytes are enough. */
const shortHash = (json: string) => Number.parseInt(hash('sha1', json).slice(0, 8), 16) | 0;

/** How a packed event refers to a content in the database. */
export const refOfKey = (key: number): string => key.toString(36);
export const keyOfRef = (ref: string): number => Number.parseInt(ref, 36);

interface Pack {
  firstKey: number;
  lastKey: number;
  lines: string[];
}

function readPack(db: Database, key: number): Pack | undefined {
  const row = db.get<{ lastKey: number; data: Block }>(
    'SELECT last_key AS lastKey, data FROM content_packs WHERE last_key >= ? ORDER BY 1 LIMIT 1',
    key,
  );
  if (!row) return undefined;
  const lines = linesOf(row.data);
  return { firstKey: row.lastKey - lines.length + 1, lastKey: row.lastKey, lines };
}

/** A map that starts afresh when its texts have grown too long. */
class Noted<Key, Value> {
  readonly #values = new Map<Key, Value>();
  #length = 0;

  get(key: Key): Value | undefined {
    return this.#values.get(key);
  }

  set(key: Key, value: Value, length: number): void {
    if (length > MAX_NOTED_LENGTH) return;
    this.#length += length;
    if (this.#length > MAX_NOTED_LENGTH) {
      this.#values.clear();
      this.#length = length;
    }
    this.#values.set(key, value);
  }
}

class Contents {
  readonly #db: Database;
  readonly holdings: Holdings;
  readonly #keys = new Noted<string, number>();
  readonly #texts = new Noted<number, string>();
  /** The pack that is being filled. */
  #open: { firstKey: number; lines: string[]; hashes: number[]; length: number } | undefined;

  constructor(db: Database) {
    this.#db = db;
    this.holdings = new Holdings(db);
  }

  get(key: number): string {
    const json = this.#open?.lines[key - this.#open.firstKey] ?? this.#texts.get(key);
    if (json) return json;
    const { firstKey = 0, lines = [] } = readPack(this.#db, key) ?? {};
    lines.forEach((line, place) => this.#texts.set(firstKey + place, line, line.length));
    const read = lines[key - firstKey];
    if (!read) throw new LostValue(`The database has lost the content ${key}.`);
    return read;
  }

  put(json: string): number {
    let key = this.#keys.get(json);
    if (key !== undefined) return key;
    const short = shortHash(json);
    key = this.#find(json, short) ?? this.#add(json, short);
    this.#keys.set(json, key, json.length);
    return key;
  }

  #find(json: string, short: number): number | undefined {
    const open = this.#open;
    if (open?.hashes.includes(short) && open.lines.includes(json)) {
      return open.firstKey + open.lines.indexOf(json);
    }
    return this.#db
      .all<{ key: number }>('SELECT key FROM content_hashes WHERE hash = ?', short)
      .find(({ key }) => this.get(key) === json)?.key;
  }

  #add(json: string, short: number): number {
    if (this.#open && this.#open.length + json.length > MAX_PACK_LENGTH) this.#close();
    const open = (this.#open ??= { firstKey: this.#nextKey(), lines: [], hashes: [], length: 0 });
    open.lines.push(json);
    open.hashes.push(short);
    open.length += json.length;
    this.#db.defer(this.#close);
    return open.firstKey + open.lines.length - 1;
  }

  #nextKey(): number {
    const sql = "SELECT seq FROM sqlite_sequence WHERE name = 'content_packs'";
    return (this.#db.get<{ seq: number }>(sql)?.seq ?? 0) + 1;
  }

  readonly #close = (): void => {
    if (!this.#open) return;
    const { firstKey, lines, hashes } = this.#open;
    this.#open = undefined;
    const lastKey = firstKey + lines.length - 1;
    this.#db.run('INSERT INTO content_packs VALUES (?, ?)', lastKey, blockOf(lines));
    this.#db.run(
      'INSERT OR IGNORE INTO content_hashes SELECT value, ? + key FROM json_each(?)',
      firstKey,
      JSON.stringify(hashes),
    );
  };
}

const newContents = (db: Database) => new Contents(db);

/** Stores a JSON text unless it is there already, and keeps it for as long as the trace. */
export function holdContent(db: Database, traceKey: number, json: string): number {
  const contents = db.notes(newContents);
  const key = contents.put(json);
  contents.holdings.add(traceKey, key);
  return key;
}

export function holdContentByKey(db: Database, traceKey: number, key: number): void {
  db.notes(newContents).holdings.add(traceKey, key);
}

export function holdsContent(db: Database, traceKey: number, key: number): boolean {
  return db.notes(newContents).holdings.has(traceKey, key);
}

export function contentByKey(db: Database, key: number): string {
  return db.notes(newContents).get(key);
}

function savePack(db: Database, { lastKey, lines }: Pack): void {
  if (lines.every((line) => line === DELETED)) {
    db.run('DELETE FROM content_packs WHERE last_key = ?', lastKey);
  } else {
    db.run('UPDATE content_packs SET data = ? WHERE last_key = ?', blockOf(lines), lastKey);
  }
}

/** Deletes what only this trace uses, from its packs and from the search index. */
export function dropContentsOf(db: Database, traceKey: number): void {
  db.forgetNotes();
  const keys = releaseHoldings(db, traceKey);
  let pack: Pack | undefined;
  for (const key of keys) {
    if (pack && key > pack.lastKey) savePack(db, pack);
    if (!pack || key > pack.lastKey) pack = readPack(db, key);
    const json = pack?.lines[key - pack.firstKey];
    if (!pack || !json) continue;
    pack.lines[key - pack.firstKey] = DELETED;
    db.run('DELETE FROM content_hashes WHERE hash = ? AND key = ?', shortHash(json), key);
  }
  if (pack) savePack(db, pack);
  db.run(
    `DELETE FROM texts WHERE rowid IN (
       SELECT texts_docsize.id FROM json_each(?) JOIN texts_docsize ON texts_docsize.id = value)`,
    JSON.stringify(keys),
  );
}
