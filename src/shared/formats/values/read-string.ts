import type { Cursor } from './cursor.ts';

const QUOTES = [
  ['"""', '"""'],
  ["'''", "'''"],
  ['"', '"'],
  ["'", "'"],
  ['“', '”'],
  ['‘', '’'],
] as const;

const JSON_ESCAPES = new Map(
  Object.entries({ '"': '"', '\\': '\\', '/': '/', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t' }),
);
const ESCAPE = /\\(u[\da-fA-F]{4}|x[\da-fA-F]{2}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4}|[^])/g;
const WINDOWS_PATH = /^[A-Za-z]:\\[^\\]/;

function unescape(raw: string, cursor: Cursor): string {
  let hasStrayBackslash = false;
  const text = raw.replace(ESCAPE, (whole, code: string) => {
    const known = JSON_ESCAPES.get(code);
    if (known !== undefined) return known;
    if (code.length === 1 && code !== "'") {
      hasStrayBackslash = true;
      return whole;
    }
    if (!code.startsWith('u')) cursor.repair('A string used escapes that JSON does not have.');
    return code === "'" ? code : String.fromCodePoint(Number.parseInt(code.slice(1), 16));
  });
  // In C:\new\table the writer escaped nothing, so \n is not a line break.
  const isPath = WINDOWS_PATH.test(raw);
  if (hasStrayBackslash || isPath) {
    cursor.repair('A backslash in a string was not escaped, and was kept as it is.');
  }
  return isPath ? raw : text;
}

/** Reads a string in any kind of quotes. Null when no string starts here. */
export function readString(cursor: Cursor): string | null {
  const quotes = QUOTES.find(([opening]) => cursor.take(opening));
  if (!quotes) return null;
  const [opening, closing] = quotes;
  if (opening !== '"')
    cursor.repair(`A string was in ${opening} quotes, which JSON does not have.`);

  const start = cursor.at;
  while (!cursor.take(closing)) {
    const character = cursor.next;
    if (character === '') throw cursor.unfinished('a string');
    if (character < ' ' && opening.length === 1) {
      cursor.repair('A string had a raw line break or control character, which was kept.');
    }
    cursor.at += character === '\\' ? 2 : 1;
  }
  return unescape(cursor.text.slice(start, cursor.at - closing.length), cursor);
}
