import { isJsonObject, jsonOrNothing, numberOf, type JsonObject } from '../json.ts';
import { clip } from '../text.ts';
import { placeOfMatch, type Place } from './evidence.ts';
import { placeInJson } from './json-place.ts';

/** An error is short. Anything longer is data that mentions one. */
const MAX_ERROR_LENGTH = 20_000;

const ERROR_KEY = /^(?:errors?|err|exception|error_?(?:message|msg|description))$/i;
const FAILURE_FLAG = /^(?:is_?error|failed)$/i;
const SUCCESS_FLAG = /^(?:ok|success|successful)$/i;
/** Keys that describe an error, as opposed to data that stands beside one. */
const ENVELOPE_KEY =
  /^(?:error_?\w*|message|msg|reason|details?|description|hint|code|type|status(?:_?code)?|(?:request|trace)_?id|timestamp|retry_?after|stack|traceback|jsonrpc)$/i;
const NO_ERROR = /^(?:none|null|nil|no|ok|false|success|0|n\/a|no errors?\.?)?$/i;
const ERROR_OPENING =
  /^\s{0,20}(?:Traceback \(most recent call last\):|(?:ERROR|[Ee]rror|[\w.]{1,60}(?:Error|Exception))(?: \d{3}| executing tool [\w.-]{1,128})?: [^\n]+)/;

export interface ErrorAsData {
  /** What the result says went wrong. */
  said: string;
  place: Place | undefined;
  guess: boolean;
}

/** `null`, `[]`, `0`, `"none"` and `{"code": 0, "message": ""}` are all ways to say nothing. */
function saysSomething(value: unknown, depth = 3): boolean {
  if (typeof value === 'string') return !NO_ERROR.test(value.trim());
  if (typeof value !== 'object' || value === null) return Boolean(value);
  return depth === 0 || Object.values(value).some((item) => saysSomething(item, depth - 1));
}

function flagsFailure([key, value]: [string, unknown]): boolean {
  if (SUCCESS_FLAG.test(key)) return value === false;
  if (FAILURE_FLAG.test(key)) return value === true;
  return key.toLowerCase() === 'status' && typeof value === 'string' && /^error$/i.test(value);
}

function namesError([key, value]: [string, unknown]): boolean {
  // A number under `errors` is a count, and under `error` beside data it may be a measurement.
  return ERROR_KEY.test(key) && typeof value !== 'number' && saysSomething(value);
}

function wordsOf(value: unknown, depth = 3): string | undefined {
  if (typeof value === 'string') return value;
  if (depth === 0) return undefined;
  if (Array.isArray(value)) return wordsOf(value[0], depth - 1);
  return isJsonObject(value) ? wordsOf(value.message, depth - 1) : undefined;
}

/** A part that says it failed and quotes an exception, such as the check after an edit. */
function inPart(object: JsonObject, text: string): ErrorAsData | undefined {
  for (const [key, part] of Object.entries(object)) {
    if (!isJsonObject(part) || !Object.entries(part).some(flagsFailure)) continue;
    const said = Object.values(part).find(
      (value): value is string => typeof value === 'string' && ERROR_OPENING.test(value),
    );
    if (said) return { said: clip(said, 200), place: placeInJson(text, [key]), guess: true };
  }
  return undefined;
}

function inObject(object: JsonObject, text: string): ErrorAsData | undefined {
  const entries = Object.entries(object);
  const isBare = entries.every(
    ([key, value]) =>
      [ERROR_KEY, ENVELOPE_KEY, FAILURE_FLAG, SUCCESS_FLAG].some((kind) => kind.test(key)) ||
      !saysSomething(value),
  );
  const named =
    entries.find(namesError) ??
    entries.find(([key, value]) => isBare && key === 'error' && numberOf(value) >= 400);
  const flag = entries.find(flagsFailure);
  const claimsSuccess = entries.some(([key, value]) => SUCCESS_FLAG.test(key) && value === true);
  const found = named ?? flag;
  if (!found) return inPart(object, text);
  const place = placeInJson(text, [found[0]]);
  const said = wordsOf(named?.[1]) ?? wordsOf(object) ?? text.slice(place?.start, place?.end);
  const isCertain = named !== undefined && !claimsSuccess && (isBare || flag !== undefined);
  return { said: clip(said, 200), place, guess: !isCertain };
}

/** Whether a result that is not marked as failed says that it did. */
export function findErrorAsData(text: string): ErrorAsData | undefined {
  if (text.length > MAX_ERROR_LENGTH) return undefined;
  // A parse that fails is dear, and most results are not JSON.
  const object = text.trimStart().startsWith('{') && jsonOrNothing(text);
  if (isJsonObject(object)) return inObject(object, text);
  // As Python prints a dictionary.
  const opening = ERROR_OPENING.exec(text) ?? /^\{'error': ['"][^\n]{3,}/.exec(text);
  if (!opening || /^\s*error: (?:none|null|0)\s*$/i.test(opening[0])) return undefined;
  return { said: clip(opening[0], 200), place: placeOfMatch(opening), guess: true };
}
