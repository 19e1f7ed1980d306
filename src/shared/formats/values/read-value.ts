import type { JsonObject } from '../../json.ts';
import { clip } from '../../text.ts';
import type { Note } from '../../trace/decision.ts';
import { warning } from '../notes.ts';
import { BrokenValue, Cursor } from './cursor.ts';
import { readString } from './read-string.ts';

export const MAX_DEPTH = 100;

export interface Range {
  start: number;
  end: number;
}

/** A value, where it stands in the text, and the same for its members. */
export interface ValueNode extends Range {
  value: unknown;
  members?: Map<string, ValueNode>;
  items?: ValueNode[];
}

export type ValueReading =
  | { ok: true; node: ValueNode; notes: Note[] }
  | { ok: false; problem: string; at: number; open: boolean };

const SPACE = /\s*/y;
const LINE_COMMENT = /(?:\/\/|#).*/y;
const NUMBER = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/y;
const UNFINISHED_NUMBER = /(?:-|-?\d+\.|-?\d+(?:\.\d+)?[eE][+-]?)$/y;
const WORD = /[\p{L}\p{N}_$][\p{L}\p{N}_$-]*/uy;
const JSON_WORDS = new Map(Object.entries({ true: true, false: false, null: null }));
const PYTHON_WORDS = new Map(Object.entries({ True: true, False: false, None: null }));

function skipSpace(cursor: Cursor): void {
  for (;;) {
    cursor.match(SPACE);
    if (cursor.take('/*')) {
      const closing = cursor.text.indexOf('*/', cursor.at);
      if (closing < 0) throw cursor.unfinished('a comment');
      cursor.at = closing + 2;
    } else if (!cursor.match(LINE_COMMENT)) {
      return;
    }
    cursor.repair('A comment in the JSON was removed.');
  }
}

function expected(cursor: Cursor, what: string, inside: string): BrokenValue {
  if (cursor.next === '') return cursor.unfinished(inside);
  const found = clip(cursor.text.slice(cursor.at, cursor.at + 80), 20);
  return cursor.broken(`expected ${what} but found “${found}”`);
}

function readNumber(cursor: Cursor): number | null {
  if (cursor.match(UNFINISHED_NUMBER)) throw cursor.unfinished('a number');
  const digits = cursor.match(NUMBER);
  if (!digits) return null;
  const number = Number(digits);
  if (!Number.isFinite(number))
    throw cursor.broken('a number is too large', cursor.at - digits.length);
  // What counts is the number that the tool is sent, which is this one written out again.
  if (!Number.isSafeInteger(number) && /^-?\d+$/.test(digits) && String(number) !== digits) {
    const message = `The integer ${clip(digits, 40)} is too long to keep exactly, and became ${number}.`;
    cursor.notes.set('imprecise-number', warning('imprecise-number', message));
  }
  return number;
}

function readWord(cursor: Cursor): unknown {
  const start = cursor.at;
  const word = cursor.match(WORD);
  if (JSON_WORDS.has(word)) return JSON_WORDS.get(word);
  if (PYTHON_WORDS.has(word)) {
    cursor.repair("Python's True, False or None was read as its JSON value.");
    return PYTHON_WORDS.get(word);
  }
  if (cursor.next !== '') cursor.at = start;
  throw expected(cursor, 'a value', 'a value');
}

function readList(cursor: Cursor, closing: string, inside: string, readEntry: () => void): void {
  skipSpace(cursor);
  while (!cursor.take(closing)) {
    readEntry();
    skipSpace(cursor);
    if (cursor.take(closing)) return;
    if (!cursor.take(',')) throw expected(cursor, `a comma or ${closing}`, inside);
    skipSpace(cursor);
    if (cursor.next === closing) cursor.repair('A trailing comma was removed.');
  }
}

function readKey(cursor: Cursor): string {
  const quoted = readString(cursor);
  if (quoted !== null) return quoted;
  const bare = cursor.match(WORD);
  if (!bare) throw expected(cursor, 'a key', 'an object');
  cursor.repair('A key had no quotes.');
  return bare;
}

export function objectOf(members: ReadonlyMap<string, ValueNode>): JsonObject {
  // Unlike assignment, fromEntries makes "__proto__" an ordinary key.
  return Object.fromEntries([...members].map(([key, node]) => [key, node.value]));
}

function readObject(cursor: Cursor, depth: number): Omit<ValueNode, keyof Range> {
  if (cursor.next === '{') {
    const { value, members } = readNode(cursor, depth + 1);
    skipSpace(cursor);
    if (!cursor.take('}')) throw expected(cursor, '}', 'an object');
    cursor.repair('Doubled braces were read as single ones.');
    return { value, members };
  }
  const members = new Map<string, ValueNode>();
  readList(cursor, '}', 'an object', () => {
    const key = readKey(cursor);
    skipSpace(cursor);
    if (!cursor.take(':')) throw expected(cursor, 'a colon', 'an object');
    if (members.has(key)) {
      const message = `The key "${clip(key, 40)}" was given more than once. Its last value was used.`;
      cursor.notes.set('duplicate-key', warning('duplicate-key', message));
    }
    members.set(key, readNode(cursor, depth + 1));
  });
  return { value: objectOf(members), members };
}

function readArray(cursor: Cursor, closing: string, depth: number): Omit<ValueNode, keyof Range> {
  const items: ValueNode[] = [];
  readList(cursor, closing, 'an array', () => items.push(readNode(cursor, depth + 1)));
  return { value: items.map((item) => item.value), items };
}

function readContent(cursor: Cursor, depth: number): Omit<ValueNode, keyof Range> {
  if (cursor.take('{')) return readObject(cursor, depth);
  if (cursor.take('[')) return readArray(cursor, ']', depth);
  if (cursor.take('(')) {
    cursor.repair('A Python tuple was read as an array.');
    return readArray(cursor, ')', depth);
  }
  return { value: readString(cursor) ?? readNumber(cursor) ?? readWord(cursor) };
}

function readNode(cursor: Cursor, depth: number): ValueNode {
  if (depth > MAX_DEPTH) throw cursor.broken(`it is nested more than ${MAX_DEPTH} deep`);
  skipSpace(cursor);
  const start = cursor.at;
  return { ...readContent(cursor, depth), start, end: cursor.at };
}

/**
 * Reads one JSON or Python value from `start`, and stops after it. Every departure from JSON is
 * reported, and nothing that was left open is closed.
 */
export function readValue(text: string, start = 0): ValueReading {
  const cursor = new Cursor(text, start);
  try {
    return { ok: true, node: readNode(cursor, 0), notes: [...cursor.notes.values()] };
  } catch (error) {
    if (!(error instanceof BrokenValue)) throw error;
    return { ok: false, problem: error.message, at: error.at, open: error.open };
  }
}
