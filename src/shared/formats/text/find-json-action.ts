import { readValue, type ValueReading } from '../values/read-value.ts';
import { actionsIn } from './action-object.ts';
import { isFirm } from './labels.ts';
import type { Reading } from './reading.ts';

/** Each try can read to the end of the text, so their number is bounded. */
const MAX_TRIES = 64;
const OBJECT_START = /(?:\[\s{0,64})?\{\{?\s{0,64}(?:["'“‘]|\w{1,64} ?:|\/[/*]|$)/g;
const ACTION_KEY = /[{,]\s{0,64}["'“]?(?:action|action_input|tool|arguments)["'”]?\s{0,8}:/i;
const FENCE_BEFORE = /```[\w-]{0,20}\s{0,64}$/;

/** JSON that states an action, or that set out to and is broken. */
export interface JsonCandidate {
  start: number;
  value: ValueReading;
  /** Where its code fence and its label start, if it has them; else `start`. */
  introAt: number;
  fenced: boolean;
  labelled: boolean;
  /** Stands by itself, and not in the middle of a sentence. */
  setOff: boolean;
}

/** Where broken JSON probably ends: at its matching brace, or else at a fence or label. */
function brokenEnd(reading: Reading, start: number): number {
  const { text, labels } = reading;
  const fenceAt = text.indexOf('```', start);
  const labelAt = labels.find((label) => label.start > start && isFirm(label))?.start;
  const limit = Math.min(fenceAt < 0 ? text.length : fenceAt, labelAt ?? text.length);
  let depth = 0;
  for (let at = start; at < limit; at++) {
    if (text[at] === '{') depth++;
    if (text[at] === '}' && --depth === 0) return at + 1;
  }
  return limit;
}

function candidateAt(reading: Reading, start: number, value: ValueReading): JsonCandidate {
  const before = reading.text.slice(Math.max(reading.start, start - 100), start);
  const fence = FENCE_BEFORE.exec(before)?.[0] ?? '';
  const fenceAt = start - fence.length;
  const label = reading.labels.findLast(({ end }) => end <= fenceAt);
  const labelled =
    label !== undefined &&
    (label.kind === 'action' || label.kind === 'answer') &&
    reading.text.slice(label.end, fenceAt).trim() === '';
  const startsLine = /(?:^|\n)[ \t]*$/.test(before);
  const fenced = fence !== '';
  const introAt = labelled ? label.start : fenceAt;
  return { start, value, introAt, fenced, labelled, setOff: fenced || labelled || startsLine };
}

function* candidates(reading: Reading): Generator<JsonCandidate> {
  const { text } = reading;
  const opening = new RegExp(OBJECT_START);
  opening.lastIndex = reading.start;
  for (let tries = 0; tries < MAX_TRIES; tries++) {
    const start = opening.exec(text)?.index;
    if (start === undefined) return;
    const value = readValue(text, start);
    const end = value.ok ? value.node.end : brokenEnd(reading, start);
    const isAction = value.ok
      ? actionsIn(reading, value.node).length > 0
      : ACTION_KEY.test(text.slice(start, end)) || (value.open && end === text.length);
    if (isAction) yield candidateAt(reading, start, value);
    opening.lastIndex = Math.max(end, start + 1);
  }
}

/**
 * The JSON action that counts: the first, unless that is only mentioned in a sentence and one that
 * stands by itself follows before any observation.
 */
export function findJsonAction(
  reading: Reading,
): { chosen: JsonCandidate; skipped: boolean } | null {
  let first: JsonCandidate | undefined;
  for (const candidate of candidates(reading)) {
    first ??= candidate;
    const from = first.start;
    const isObserved = reading.labels.some(
      ({ kind, start }) => kind === 'observation' && start > from && start < candidate.start,
    );
    if (isObserved) break;
    if (candidate.setOff) return { chosen: candidate, skipped: candidate !== first };
  }
  return first ? { chosen: first, skipped: false } : null;
}
