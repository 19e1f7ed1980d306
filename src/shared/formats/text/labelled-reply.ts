import { clip } from '../../text.ts';
import { repaired, warning } from '../notes.ts';
import type { Range } from '../values/read-value.ts';
import { findName, namesAnswer, namesNothing, noteName } from './action-name.ts';
import { FENCED_REPLY, readAnswer } from './labelled-answer.ts';
import { readBareInput, readInput, type ReadInput } from './labelled-input.ts';
import { isFirm, type Label } from './labels.ts';
import { callWithoutInput } from './map-input.ts';
import { fenceLines, firstLine, leavesFenceOpen } from './ranges.ts';
import { Unreadable, type Outcome, type Reading } from './reading.ts';
import { noteLabel, readPreamble } from './surroundings.ts';

interface Section {
  label: Label;
  /** From the label to the next one. */
  content: Range;
  next: Label | undefined;
}

function sectionsOf(reading: Reading): Section[] {
  return reading.labels.map((label, index) => {
    const next = reading.labels[index + 1];
    return { label, next, content: reading.trim(label.end, next?.start) };
  });
}

function nameLine(reading: Reading, { content }: Section): Range {
  const { start, end } = firstLine(reading.text, content);
  return reading.trim(start, end);
}

/** Leaves out "Action: None", and prose such as "Action: think it over" that calls nothing. */
function isCall(reading: Reading, section: Section): boolean {
  if (section.label.kind !== 'action') return false;
  const { name } = findName(reading, nameLine(reading, section));
  const follows = section.next?.kind;
  if (namesAnswer(reading, name)) return follows === 'input';
  if (namesNothing(reading, name)) return false;
  return (
    reading.tools.has(name) || !/\s/.test(name) || follows === 'input' || follows === 'observation'
  );
}

function decisiveSection(reading: Reading, sections: Section[]): Section | undefined {
  const isAnswer = ({ label, content, next }: Section) =>
    label.kind === 'answer' && (content.end > content.start || next?.kind !== 'action');
  return (
    sections.find(
      (section) => isCall(reading, section) || (isAnswer(section) && isFirm(section.label)),
    ) ?? sections.find(isAnswer)
  );
}

/** `name(arguments)` and `name[argument]`. */
function readBracketedInput(reading: Reading, name: string, rest: Range): ReadInput {
  const closing = reading.text[rest.start] === '(' ? ')' : ']';
  const line = reading.slice(firstLine(reading.text, rest));
  const written = line.includes(closing) ? line : reading.slice(rest);
  const inside = written.slice(0, Math.max(0, written.lastIndexOf(closing)));
  const unquoted = inside.replace(/"[^"]*"|'[^']*'/g, '');
  if (
    !inside ||
    unquoted.split('(').length - unquoted.split(')').length > (closing === ')' ? 1 : 0)
  ) {
    throw new Unreadable(`The action is cut off: it has no closing ${closing}.`, rest, 'cut-off');
  }
  const closingAt = rest.start + inside.length;
  const range = reading.trim(rest.start + 1, closingAt);
  const { call, end } = readBareInput(reading, name, range);
  if (end > range.end) {
    throw new Unreadable("The action's arguments are not one JSON object.", range);
  }
  return { call, end: closingAt + 1 };
}

function lacksInput(name: string, where: Range): Unreadable {
  return new Unreadable(`The action “${clip(name, 60)}” has no "Action Input:".`, where);
}

function readUnlabelledInput(
  reading: Reading,
  name: string,
  section: Section,
  restAt: number,
): ReadInput {
  const rest = reading.trim(
    reading.text[restAt] === ':' ? restAt + 1 : restAt,
    section.content.end,
  );
  const written = reading.slice(rest);
  const isBracketed = rest.start === restAt && /^[([]/.test(written);
  if (isBracketed || /^(?:\{|```(?:json)?\s{0,40}\{)/.test(written)) {
    reading.note(repaired('The input followed the name, with no "Action Input:" label.'));
    return isBracketed
      ? readBracketedInput(reading, name, rest)
      : readInput(reading, name, rest.start);
  }
  const where = { start: section.label.start, end: section.content.end };
  if (!reading.tools.has(name)) throw lacksInput(name, where);
  return { call: callWithoutInput(reading, name, where), end: restAt };
}

function closeFence(reading: Reading, label: Label, end: number): number {
  const rest = reading.trim(end);
  const [fence] = fenceLines(reading.text, rest);
  if (!leavesFenceOpen(reading.text, { start: reading.start, end: label.start })) return end;
  reading.note(FENCED_REPLY);
  return fence?.start === rest.start ? fence.end : end;
}

function readAction(reading: Reading, section: Section): Outcome {
  const { label, next, content } = section;
  const line = nameLine(reading, section);
  const { name, range, restAt } = findName(reading, line);
  if (next?.kind === 'input' && namesAnswer(reading, name)) {
    reading.note(repaired('The final answer was written as an action.'));
    return readAnswer(reading, next);
  }
  noteName(reading, reading.slice({ start: line.start, end: restAt }), name);
  reading.mark('action', range);

  if (next?.kind === 'input') {
    noteLabel(reading, next);
    const extra = reading.trim(restAt, content.end);
    if (extra.end > extra.start) {
      const words = clip(reading.slice(extra), 60);
      reading.drop(extra, warning('ignored-text', `“${words}” after the tool's name was dropped.`));
    }
  }
  const { call, end } =
    next?.kind === 'input'
      ? readInput(reading, name, next.end, next.openMarks)
      : readUnlabelledInput(reading, name, section, restAt);
  return { kind: 'call', call, end: closeFence(reading, label, end) };
}

function undecided(reading: Reading, sections: Section[]): Unreadable {
  const action = sections.find(({ label }) => label.kind === 'action');
  if (!action) {
    return new Unreadable(
      'The reply has neither an action nor a final answer.',
      reading.trim(reading.start),
    );
  }
  readPreamble(reading, action.label.start);
  const where = { start: action.label.start, end: Math.max(action.label.end, action.content.end) };
  const name = reading.slice(nameLine(reading, action));
  return namesNothing(reading, name) || namesAnswer(reading, name)
    ? new Unreadable('The action names no tool, and there is no final answer.', where)
    : lacksInput(name, where);
}

/** Reads a reply in ReAct's grammar. The first action or final answer decides. */
export function readLabelledReply(reading: Reading): Outcome {
  const sections = sectionsOf(reading);
  const section = decisiveSection(reading, sections);
  if (!section) throw undecided(reading, sections);
  readPreamble(reading, section.label.start);
  noteLabel(reading, section.label);
  return section.label.kind === 'answer'
    ? readAnswer(reading, section.label)
    : readAction(reading, section);
}
