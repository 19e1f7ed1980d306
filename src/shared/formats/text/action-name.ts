import { clip } from '../../text.ts';
import { repaired } from '../notes.ts';
import type { Range } from '../values/read-value.ts';
import type { Reading } from './reading.ts';

const NOTHING =
  /^[\W_]{0,4}(?:$|(?:none|null|nil|nothing|n\/a|na|not (?:applicable|needed|required)|no(?:ne)?[ _](?:further )?(?:action|tool|input|argument|parameter|need|require)\w{0,3})(?![\w-]))/i;
const NAME =
  /^(?:(?:use|call|run|invoke) (?:the )?)?[`*"'“‘[<]{0,4}(?<name>[\p{L}\p{N}_](?:[\p{L}\p{N}_\\./-]{0,200}[\p{L}\p{N}_])?)[`*"'”’\]>]{0,4}/diu;
/** What may follow a name without being part of it. */
const AFTER_NAME =
  /^(?:[.,:;]?$|:?\s{0,4}[([{]|\s{1,4}(?:tool|function|with|to|[-–—#]|\/\/)(?!\w))/;

/** Whether an action's name is a way to say that there is no action. */
export function namesNothing(reading: Reading, name: string): boolean {
  return NOTHING.test(name) && !reading.tools.has(name);
}

export function namesAnswer(reading: Reading, name: string): boolean {
  return /^\W{0,3}final[ _-]?answer\W{0,3}$/i.test(name) && !reading.tools.has(name);
}

export interface ActionName {
  name: string;
  range: Range;
  /** Where the rest of the line starts, which may hold the input. */
  restAt: number;
}

/** Finds the tool's name in an action's line. A name that is not known is passed on as written. */
export function findName(reading: Reading, line: Range): ActionName {
  const written = reading.slice(line);
  const found = NAME.exec(written);
  const place = found?.indices?.groups?.name;
  if (
    reading.tools.has(written) ||
    !found ||
    !place ||
    !AFTER_NAME.test(written.slice(found[0].length))
  ) {
    return { name: written, range: line, restAt: line.end };
  }
  const range = { start: line.start + place[0], end: line.start + place[1] };
  return {
    name: offeredName(reading, reading.slice(range)),
    range,
    restAt: line.start + found[0].length,
  };
}

/** Undoes Markdown's escapes and emphasis and a namespace, when that gives an offered tool. */
export function offeredName(reading: Reading, name: string): string {
  const bare = name.trim().replace(/\\_/g, '_');
  const guesses = [
    name,
    bare,
    bare.replace(/^(?:functions|tools)\./, ''),
    bare.replace(/^[_`*]{1,2}|[_`*]{1,2}$|\(\)$/g, ''),
  ];
  return guesses.find((guess) => reading.tools.has(guess)) ?? name;
}

export function noteName(reading: Reading, written: string, name: string): void {
  if (written === name) return;
  reading.note(repaired(`The action “${clip(written, 60)}” was read as ${clip(name, 80)}.`));
}
