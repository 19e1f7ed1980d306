import { hash } from 'node:crypto';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import protobuf from 'protobufjs';
import type { Subject } from './subject.ts';

const LENGTH_DELIMITED = 2;
/** Field numbers, from a request to each span, and from an attribute to its text. */
const TO_SPANS = [1, 2, 2];
const TO_TEXT = [2, 1];
const [TRACE_ID, ATTRIBUTES, KEY] = [1, 9, 1];

const TABLES = `
  PRAGMA journal_mode = WAL;
  PRAGMA synchronous = NORMAL;
  CREATE TABLE strings (id INTEGER PRIMARY KEY, trace BLOB NOT NULL, text TEXT NOT NULL);
  CREATE VIRTUAL TABLE words USING fts5 (text, content = '');
  CREATE TABLE spans (trace BLOB NOT NULL, strings TEXT NOT NULL);`;

/** The fields that a path of field numbers leads to. */
function fieldsAt(message: Buffer, [wanted, ...rest]: readonly number[]): Buffer[] {
  if (wanted === undefined) return [message];
  const reader = protobuf.Reader.create(message);
  const found: Buffer[] = [];
  while (reader.pos < reader.len) {
    const tag = reader.uint32();
    if (tag !== ((wanted << 3) | LENGTH_DELIMITED)) reader.skipType(tag & 7);
    else found.push(...fieldsAt(reader.bytes() as Buffer, rest));
  }
  return found;
}

/** An attribute's key and text, with a request's JSON taken apart into its messages and tools. */
function stringsOf(attribute: Buffer): string[] {
  const [key, text] = [fieldsAt(attribute, [KEY]).join(), fieldsAt(attribute, TO_TEXT).join()];
  if (!text.startsWith('{"messages":')) return [key, text];
  const { messages, tools }: Record<'messages' | 'tools', unknown[]> = JSON.parse(text);
  return [key, ...[...messages, ...tools].map((item) => JSON.stringify(item))];
}

/** The least that a searchable store must do: no HTTP, no checks, no steps and no compression. */
export const bareLoop: Subject = {
  name: 'Bare loop',
  async start(folder) {
    const db = new Sqlite(join(folder, 'bare.db')).exec(TABLES);
    const addString = db.prepare('INSERT INTO strings VALUES (?, ?, ?)');
    const addWords = db.prepare('INSERT INTO words (rowid, text) VALUES (?, ?)');
    const addSpan = db.prepare('INSERT INTO spans VALUES (?, ?)');
    const countSpans = db.prepare('SELECT count(*) FROM spans').pluck();
    const countTraces = db
      .prepare('SELECT count(DISTINCT trace) FROM words(?) JOIN strings ON id = words.rowid')
      .pluck();
    const ids = new Map<string, number>();

    function idOf(text: string, trace: Buffer | undefined): number {
      const digest = hash('sha1', text, 'base64');
      let id = ids.get(digest);
      if (id === undefined) {
        ids.set(digest, (id = ids.size + 1));
        addString.run(id, trace, text);
        addWords.run(BigInt(id), text);
      }
      return id;
    }

    const store = db.transaction((request: Buffer) => {
      for (const span of fieldsAt(request, TO_SPANS)) {
        const [trace] = fieldsAt(span, [TRACE_ID]);
        const strings = fieldsAt(span, [ATTRIBUTES]).flatMap(stringsOf);
        addSpan.run(trace, JSON.stringify(strings.map((text) => idOf(text, trace))));
      }
    });

    return {
      pid: process.pid,
      send: async (body) => store(Buffer.from(body.buffer, body.byteOffset, body.length)),
      hasAll: async ({ spans }) => countSpans.get() === spans,
      search: async (word) => Number(countTraces.get(word)),
      stop: async () => void db.close(),
    };
  },
};
