import { repaired } from '../notes.ts';
import { findName } from './action-name.ts';
import { isFirm, type Label } from './labels.ts';
import { fenceLines, firstLine, leavesFenceOpen } from './ranges.ts';
import { Unreadable, type Outcome, type Reading } from './reading.ts';

export const FENCED_REPLY = repaired('The reply was in a code fence, which was ignored.');

function startsNewStep(reading: Reading, label: Label, next: Label | undefined): boolean {
  if (!isFirm(label) || reading.slice(label).startsWith('>')) return false;
  if (label.kind === 'answer') return label.plain;
  if (label.kind !== 'action' || next?.kind !== 'input') return false;
  const line = firstLine(reading.text, reading.trim(label.end, next.start));
  return reading.tools.has(findName(reading, line).name);
}

/**
 * An answer may say "Action:" or "Observation:" like any other words. It ends only where the model
 * plainly runs on: at a whole call of an offered tool or a second answer, outside quotations and code.
 */
function answerEnd(reading: Reading, start: number): number {
  const labels = reading.labels.filter((label) => label.start >= start);
  let isQuoted = false;
  let scanned = start;
  let leadIn: number | undefined;
  for (const [index, label] of labels.entries()) {
    isQuoted = isQuoted !== leavesFenceOpen(reading.text, { start: scanned, end: label.start });
    scanned = label.start;
    if (isQuoted) continue;
    if (startsNewStep(reading, label, labels[index + 1])) return leadIn ?? label.start;
    const leadsIn = label.kind === 'thought' || label.kind === 'question';
    leadIn = leadsIn ? (leadIn ?? label.start) : undefined;
  }
  return reading.text.length;
}

/** Reads the answer that follows `label`. */
export function readAnswer(reading: Reading, label: Label): Outcome {
  const { text } = reading;
  const end = answerEnd(reading, label.end);
  let range = reading.trim(label.end, end);
  const closingFence = fenceLines(text, range).at(-1);
  if (closingFence && leavesFenceOpen(text, { start: reading.start, end: label.start })) {
    reading.note(FENCED_REPLY);
    if (closingFence.end === range.end) range = reading.trim(range.start, closingFence.start);
  }
  if (label.openMarks && reading.slice(range).endsWith(label.openMarks)) {
    range = reading.trim(range.start, range.end - label.openMarks.length);
  }
  if (range.start === range.end) throw new Unreadable('The final answer is empty.', label);
  reading.mark('answer', range);
  return { kind: 'answer', text: reading.slice(range), end };
}
