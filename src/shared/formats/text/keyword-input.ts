import type { JsonObject } from '../../json.ts';
import type { Note } from '../../trace/decision.ts';
import { repaired } from '../notes.ts';
import { takesText, type Parameter } from '../parameters.ts';
import { readValue } from '../values/read-value.ts';

const KEYWORD = /\s*(?:- )?["']?([\w-]{1,128})["']?[ \t]{0,4}(?:=(?!=)|:(?!\/\/))[ \t]*/y;
const SEPARATOR = /[ \t]*(?:[,\r\n]|$)/y;
const NEXT_KEYWORD = /[,\n]\s{0,16}(?:- )?[\w-]{1,128} ?[=:]|$/g;

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

export function startsWithKeyword(text: string, parameters: readonly Parameter[]): boolean {
  const key = matchAt(KEYWORD, text, 0)?.[1];
  return parameters.some((parameter) => parameter.name === key);
}

function readKeywordValue(text: string, at: number, parameter: Parameter | undefined) {
  const isLiteral = /["'[{]/.test(text.charAt(at));
  const end = matchAt(NEXT_KEYWORD, text, at)?.index ?? text.length;
  const bare = text.slice(at, end).trim();
  if (isLiteral) {
    const literal = readValue(text, at);
    return literal.ok ? { ...literal.node, notes: literal.notes } : null;
  }
  const typed = parameter && takesText(parameter) ? null : readValue(bare);
  if (typed?.ok && typed.node.end === bare.length)
    return { value: typed.node.value, end, notes: typed.notes };
  return bare === '' ? null : { value: bare, end, notes: [] };
}

/** Reads `city="Oslo", days=2` or lines of `city: Oslo`. Null unless all of the text fits. */
export function readKeywords(
  text: string,
  parameters: readonly Parameter[],
): { value: JsonObject; notes: Note[] } | null {
  const entries = new Map<string, unknown>();
  const notes = [repaired('The input was a list of names and values, and was read as an object.')];
  for (let at = 0; at < text.length;) {
    const [keyword, key] = matchAt(KEYWORD, text, at) ?? [];
    if (keyword === undefined || key === undefined || entries.has(key)) return null;
    const parameter = parameters.find(({ name }) => name === key);
    const found = readKeywordValue(text, at + keyword.length, parameter);
    const separator = found && matchAt(SEPARATOR, text, found.end);
    if (!found || !separator) return null;
    entries.set(key, found.value);
    notes.push(...found.notes);
    at = found.end + separator[0].length;
  }
  return { value: Object.fromEntries(entries), notes };
}
