import { isJsonObject, type JsonObject } from '../../json.ts';
import { clip } from '../../text.ts';
import type { Note } from '../../trace/decision.ts';
import { repaired } from '../notes.ts';
import { readValue } from './read-value.ts';

export type ArgumentsReading =
  | { ok: true; arguments: JsonObject; notes: Note[] }
  | { ok: false; problem: string };

export const FENCE_REMOVED = repaired('The input was in a code fence, which was removed.');
export const NO_INPUT = repaired('No input was given, so the tool was called with no arguments.');

const FENCE_OPENING = /^```(?:[\w-]{0,20})/;
/** What a server's own parser leaves behind: spare brackets and the model's closing tags. */
const DEBRIS = /^(?:[\s}\];]|<\/?[\w|]{1,30}>){1,20}$/;

function withNote(reading: ArgumentsReading, note: Note): ArgumentsReading {
  return reading.ok ? { ...reading, notes: [note, ...reading.notes] } : reading;
}

/** Reads a text that should be one object and nothing else. */
export function readArguments(source: string): ArgumentsReading {
  const text = source.trim();
  if (text === '' || text === 'null') return { ok: true, arguments: {}, notes: [NO_INPUT] };

  const fence = FENCE_OPENING.exec(text)?.[0];
  const isFenced = fence !== undefined && text.length >= fence.length + 3 && text.endsWith('```');
  const body = isFenced ? text.slice(fence.length, -3) : text;
  const reading = readObjectText(body);
  return isFenced ? withNote(reading, FENCE_REMOVED) : reading;
}

function readObjectText(text: string): ArgumentsReading {
  const reading = readValue(text);
  if (!reading.ok) return { ok: false, problem: reading.problem };

  const { value, end } = reading.node;
  const rest = text.slice(end).trim();
  if (rest && !DEBRIS.test(rest)) {
    return { ok: false, problem: `more follows the first value: “${clip(rest, 30)}”` };
  }
  const notes = rest
    ? [...reading.notes, repaired(`“${clip(rest, 30)}” after the arguments was dropped.`)]
    : reading.notes;
  if (isJsonObject(value)) return { ok: true, arguments: value, notes };
  return typeof value === 'string' && isEncodedObject(value)
    ? readEncodedObject(value)
    : { ok: false, problem: 'it is not an object' };
}

/** Whether a string's content sets out to be a JSON object. */
export function isEncodedObject(text: string): boolean {
  return /^\s*"?\{\s*(?:\\?["']|\}|\w+\s*:|$)/.test(text);
}

export function readEncodedObject(text: string): ArgumentsReading {
  return withNote(readObjectText(text), repaired('The arguments were JSON inside a JSON string.'));
}
