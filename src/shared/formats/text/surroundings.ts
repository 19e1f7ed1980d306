import { clip } from '../../text.ts';
import type { Note } from '../../trace/decision.ts';
import { repaired, warning } from '../notes.ts';
import { isFirm, type Label } from './labels.ts';
import { fenceLines } from './ranges.ts';
import type { Reading } from './reading.ts';

export const INVENTED_OBSERVATION = warning(
  'invented-observation',
  'The model wrote an observation itself, which no tool returned. It was dropped.',
);
export const EXTRA_ACTION = warning(
  'ignored-action',
  'The reply went on to another action, which was dropped. Only its first decision counts.',
);
const EMPTY_ACTION = warning('ignored-action', 'An action that names no tool was dropped.');

export function noteLabel(reading: Reading, label: Label): void {
  if (label.plain) return;
  reading.note(
    repaired(
      label.inline
        ? 'A label was not at the start of a line.'
        : 'A label was decorated or spelled differently from the format, as in bold or lower case.',
    ),
  );
}

function markThought(reading: Reading, start: number, end: number): void {
  let from = start;
  for (const fence of fenceLines(reading.text, { start, end })) {
    reading.mark('thought', { start: from, end: fence.start });
    from = fence.end;
  }
  reading.mark('thought', { start: from, end });
}

/** Reads all that comes before the decision: thoughts, and anything that has no place there. */
export function readPreamble(reading: Reading, end: number): void {
  const labels = reading.labels.filter(
    (label) => label.end <= end && (isFirm(label) || label.kind === 'input'),
  );
  markThought(reading, reading.start, labels[0]?.start ?? end);
  labels.forEach((label, index) => {
    const section = { start: label.start, end: labels[index + 1]?.start ?? end };
    if (label.kind === 'observation') {
      reading.drop(section, INVENTED_OBSERVATION);
    } else if (label.kind === 'thought') {
      noteLabel(reading, label);
      markThought(reading, label.end, section.end);
    } else {
      reading.drop(section, EMPTY_ACTION);
    }
  });
}

function tailNote(reading: Reading, start: number, tail: string): Note {
  const labels = reading.labels.filter((label) => label.start >= start);
  const has = (kind: Label['kind']) => labels.some((label) => label.kind === kind);
  if (has('observation') || /^\W{0,8}observation\b/i.test(tail)) return INVENTED_OBSERVATION;
  if (has('action') || /["']action["']/.test(tail)) return EXTRA_ACTION;
  if (has('answer')) {
    return warning('ignored-text', "A final answer after the reply's first decision was dropped.");
  }
  return warning('ignored-text', `Text after the decision was dropped: “${clip(tail, 60)}”`);
}

/** Drops all that follows the decision, and says whether the model ran on into an observation. */
export function dropTail(reading: Reading, start: number): boolean {
  const tail = reading.trim(start);
  if (tail.start === tail.end) return false;
  const note = tailNote(reading, start, reading.slice(tail));
  reading.drop(tail, note);
  return note === INVENTED_OBSERVATION;
}
