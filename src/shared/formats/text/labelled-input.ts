import { repaired, warning } from '../notes.ts';
import { takesText } from '../parameters.ts';
import { FENCE_REMOVED } from '../values/read-arguments.ts';
import { readValue, type Range, type ValueReading } from '../values/read-value.ts';
import { readKeywords, startsWithKeyword } from './keyword-input.ts';
import {
  callWithoutInput,
  callWithValue,
  meansNoInput,
  parametersFor,
  soleParameter,
} from './map-input.ts';
import { fenceLines, firstLine, leavesFenceOpen } from './ranges.ts';
import { Unreadable, type ReadCall, type Reading } from './reading.ts';

export interface ReadInput {
  call: ReadCall;
  end: number;
}

const FENCE_OPENING = /^(?:```|~~~)(?:[\w-]{0,20}(?=[ \t]{0,8}[\r\n])|json)?/;
const WRAPPER = /^(?:`|\*\*)/;
/** After an object that was closed too early: `{"a": 1}, "b": 2}`. */
const MORE_MEMBERS = /^[}\]]{0,4}\s{0,40},?\s{0,40}["'][^"'\n]{1,128}["'] ?:/;

export function brokenJson(
  reading: Reading,
  what: string,
  start: number,
  { problem, at, open }: Extract<ValueReading, { ok: false }>,
): Unreadable {
  const end = reading.text.length;
  return open
    ? new Unreadable(`The ${what} is cut off: ${problem}.`, { start, end }, 'cut-off')
    : new Unreadable(
        `The ${what} is not valid JSON: ${problem}.`,
        firstLine(reading.text, { start: at, end }),
      );
}

export function refuseEarlyClose(reading: Reading, end: number): void {
  if (!MORE_MEMBERS.test(reading.text.slice(end, end + 256))) return;
  const rest = firstLine(reading.text, reading.trim(end));
  throw new Unreadable('The JSON object is closed before its last keys.', rest);
}

function accept(reading: Reading, name: string, value: unknown, range: Range): ReadInput {
  const call = callWithValue(reading, name, value, range);
  reading.mark('input', range);
  return { call, end: range.end };
}

function readObjectInput(reading: Reading, name: string, start: number): ReadInput {
  const literal = readValue(reading.text, start);
  if (!literal.ok) throw brokenJson(reading, 'input', start, literal);
  refuseEarlyClose(reading, literal.node.end);
  reading.note(...literal.notes);
  return accept(reading, name, literal.node.value, { start, end: literal.node.end });
}

/** A string or an array, if the input is just that. `"a" OR "b"` is plain text. */
function readLiteralInput(reading: Reading, name: string, range: Range): ReadInput | null {
  const literal = readValue(reading.text, range.start);
  if (!literal.ok) {
    if (literal.open) throw brokenJson(reading, 'input', range.start, literal);
    return null;
  }
  const { end, value } = literal.node;
  const rest = firstLine(reading.text, { start: end, end: Math.max(end, range.end) });
  const following = reading.slice(rest).trim();
  if (/^,\s*["'\d[{]/.test(following)) {
    throw new Unreadable('The input is several values with no names, not a JSON object.', range);
  }
  if (following !== '') return null;
  reading.note(...literal.notes);
  return accept(reading, name, value, { start: range.start, end });
}

function readPlainInput(reading: Reading, name: string, range: Range): ReadInput {
  const text = reading.slice(range);
  const parameters = parametersFor(reading, name);
  if (meansNoInput(text)) return { call: callWithoutInput(reading, name, range), end: range.end };

  if (startsWithKeyword(text, parameters)) {
    const keywords = readKeywords(text, parameters);
    if (!keywords)
      throw new Unreadable('The input names parameters, but is not a JSON object.', range);
    for (const note of keywords.notes) reading.note(note);
    return accept(reading, name, keywords.value, range);
  }
  const objectAt = text.indexOf('{');
  if (objectAt > 0 && startsWithKeyword(text.slice(objectAt + 1), parameters)) {
    const before = { start: range.start, end: range.start + objectAt };
    reading.drop(before, warning('ignored-text', "Words before the input's JSON were dropped."));
    return readObjectInput(reading, name, before.end);
  }

  const parameter = soleParameter(parameters);
  const typed = parameter && !takesText(parameter) ? readValue(text) : null;
  if (typed?.ok && typed.node.end === text.length) {
    reading.note(...typed.notes);
    return accept(reading, name, typed.node.value, range);
  }
  if (/[\r\n]/.test(text)) {
    reading.note(repaired('The input was several lines of plain text, and all of them were used.'));
  }
  return accept(reading, name, text, range);
}

/** Reads an input that has no wrapping. JSON ends where it closes; plain text fills `range`. */
export function readBareInput(reading: Reading, name: string, range: Range): ReadInput {
  const first = reading.slice(range).charAt(0);
  if (first === '{') return readObjectInput(reading, name, range.start);
  const literal = /["'“[]/.test(first) ? readLiteralInput(reading, name, range) : null;
  return literal ?? readPlainInput(reading, name, range);
}

function readWrappedInput(
  reading: Reading,
  name: string,
  start: number,
  closing: string,
): ReadInput {
  const rest = reading.trim(start);
  const closingAt = reading.text.indexOf(closing, start);
  if (closingAt < 0 && reading.text[rest.start] !== '{') {
    throw new Unreadable(`The input is cut off: its ${closing} is never closed.`, rest, 'cut-off');
  }
  const inside = closingAt < 0 ? rest : reading.trim(start, closingAt);
  const { call, end } = readBareInput(reading, name, inside);
  const after = reading.trim(end).start;
  return { call, end: reading.text.startsWith(closing, after) ? after + closing.length : end };
}

/** False for marks that close early, as in "`ls` manual", which is plain text. */
function wraps(wrapper: string, text: string): boolean {
  const closingAt = text.indexOf(wrapper, wrapper.length);
  if (closingAt < 0 && wrapper === '`') return true;
  return text[wrapper.length] === '{' || closingAt === text.length - wrapper.length;
}

/** Plain text ends at the next label, or where a fence around the whole reply closes. */
function plainEnd(reading: Reading, start: number): number {
  const { text, labels } = reading;
  const end = labels.find((label) => label.start >= start)?.start ?? text.length;
  const isFenced = leavesFenceOpen(text, { start: reading.start, end: start });
  return (isFenced ? fenceLines(text, { start, end })[0]?.start : undefined) ?? end;
}

/** Reads an action's input from `start`. `openMarks` is emphasis that closes after it. */
export function readInput(
  reading: Reading,
  name: string,
  start: number,
  openMarks = '',
): ReadInput {
  let range = reading.trim(start, plainEnd(reading, start));
  if (openMarks && reading.slice(range).endsWith(openMarks)) {
    range = reading.trim(range.start, range.end - openMarks.length);
  }
  const text = reading.slice(range);
  const fence = FENCE_OPENING.exec(text)?.[0];
  if (fence) {
    reading.note(FENCE_REMOVED);
    return readWrappedInput(reading, name, range.start + fence.length, fence.slice(0, 3));
  }
  const wrapper = WRAPPER.exec(text)?.[0];
  const isWrapped = wrapper !== undefined && wraps(wrapper, text);
  if (isWrapped) {
    reading.note(repaired(`The input was between ${wrapper} marks, which were removed.`));
    return readWrappedInput(reading, name, range.start + wrapper.length, wrapper);
  }
  const { call, end } = readBareInput(reading, name, range);
  return { call, end: reading.text.startsWith(openMarks, end) ? end + openMarks.length : end };
}
