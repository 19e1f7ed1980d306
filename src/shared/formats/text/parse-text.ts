import type { Decision, Span } from '../../trace/decision.ts';
import { textOf } from '../../trace/message.ts';
import type { ToolSignature } from '../../trace/tool.ts';
import { newCallId } from '../call-id.ts';
import { errorDecision } from '../error-decision.ts';
import type { ModelReply } from '../format.ts';
import { distinctNotes, repaired, warning } from '../notes.ts';
import { findReasoning, withoutOpenings } from '../reasoning-block.ts';
import { findJsonAction, type JsonCandidate } from './find-json-action.ts';
import { readJsonReply } from './json-reply.ts';
import { readLabelledReply } from './labelled-reply.ts';
import { findLabels, isFirm } from './labels.ts';
import { endTokenAt, partialStopAt } from './leaked-stop.ts';
import { leavesFenceOpen, sliceOf, trimRange } from './ranges.ts';
import { Reading, Unreadable, type Outcome } from './reading.ts';
import { dropTail } from './surroundings.ts';

export type Grammar = 'react' | 'structured';

interface Expectation {
  /** The one that the model was asked to write. */
  grammar: Grammar;
  /** What the model is told after a reply that cannot be read. */
  advice: string;
}

const DRAFT = warning(
  'ignored-action',
  'An action or answer drafted before the real one was ignored.',
);
const NATIVE_CALL = warning(
  'ignored-action',
  'The reply also has a native tool call, which this format ignores.',
);

function hasDecision(text: string): boolean {
  const decides = findLabels(text).some(
    (label) => !label.loose && (label.kind === 'action' || label.kind === 'answer'),
  );
  return decides || /["']action(?:_input)?["']\s{0,8}:/.test(text);
}

/** Models mix the two grammars up, and either is read in both formats. */
function isJsonReply(grammar: Grammar, reading: Reading, json: JsonCandidate): boolean {
  const labels = reading.labels.filter((label) => label.kind === 'input' || isFirm(label));
  const earlier = labels.filter((label) => label.start < json.introAt).map((label) => label.kind);
  if (earlier.includes('input') || earlier.includes('answer')) return false;
  if (grammar === 'structured') return true;
  const intro = labels.find((label) => label.start === json.introAt)?.kind;
  const decides = labels.some(({ kind }) => kind === 'action' || kind === 'answer');
  return json.setOff && !earlier.includes('action') && (intro === 'action' || !decides);
}

function readOutcome(grammar: Grammar, reading: Reading): Outcome {
  const json = findJsonAction(reading);
  if (json && isJsonReply(grammar, reading, json.chosen)) {
    if (json.skipped) reading.note(DRAFT);
    if (grammar === 'react') reading.note(repaired('The reply was a JSON action, not ReAct text.'));
    return readJsonReply(reading, json.chosen);
  }
  if (grammar === 'structured') {
    if (!reading.labels.some(({ kind }) => kind === 'input' || kind === 'answer')) {
      throw new Unreadable(
        'The reply has no JSON object with an "action".',
        reading.trim(reading.start),
      );
    }
    reading.note(repaired('The reply was ReAct text, not a JSON action.'));
  }
  return readLabelledReply(reading);
}

/** Adds what lies outside the reading, which is the reasoning before it and any leak after it. */
function allSpans(text: string, reading: Reading, own: readonly Span[]): Span[] {
  const spans: Span[] = [
    { role: 'reasoning', ...trimRange(text, { start: 0, end: reading.start }) },
    ...own,
    { role: 'dropped', ...trimRange(text, { start: reading.text.length, end: text.length }) },
  ];
  return spans.filter(({ start, end }) => end > start).toSorted((a, b) => a.start - b.start);
}

function keptTextOf(text: string, spans: readonly Span[]): string {
  let kept = '';
  let from = 0;
  for (const { role, start, end } of spans) {
    if (role !== 'reasoning' && role !== 'dropped') continue;
    kept += text.slice(from, start);
    from = end;
  }
  return (kept + text.slice(from)).trim();
}

function failed(
  advice: string,
  reply: ModelReply,
  reading: Reading,
  failure: Unreadable,
): Decision {
  const text = textOf(reply.message.parts);
  const { start, end } = failure.range;
  // An invented observation must not stay in the history, even of a reply that failed.
  const invented = reading.labels.find(
    (label) => label.kind === 'observation' && isFirm(label) && label.start > start,
  );
  const broken = reading.trim(start, Math.min(end, invented?.start ?? end));
  const own: Span[] = reading.spans.filter((span) => span.end <= broken.start);
  own.push({ role: 'broken', ...broken });
  if (invented) own.push({ role: 'dropped', ...reading.trim(invented.start) });
  const spans = allSpans(text, reading, own);
  return errorDecision(reply, {
    code: reply.cutOff === null ? failure.code : 'cut-off',
    problem: reply.cutOff ?? failure.message,
    advice: reply.cutOff === null ? advice : `Reply again, more briefly. ${advice}`,
    keptText: keptTextOf(text, spans),
    spans,
  });
}

function decided(reply: ModelReply, reading: Reading, outcome: Outcome): Decision {
  const text = textOf(reply.message.parts);
  if (hasDecision(withoutOpenings(text.slice(0, reading.start)))) reading.note(DRAFT);
  if (reply.message.parts.some((part) => part.type === 'call')) reading.note(NATIVE_CALL);
  if (reading.text.length < text.length) {
    const leak = text.slice(reading.text.length).trim().slice(0, 40);
    reading.note(
      repaired(`The reply ended in part of a stop sequence, “${leak}”, which was dropped.`),
    );
  }
  const spans = allSpans(text, reading, reading.spans);
  const notes = distinctNotes([...reply.notes, ...reading.notes]);
  const keptText = keptTextOf(text, spans);
  if (outcome.kind === 'answer')
    return { kind: 'final', text: outcome.text, notes, spans, keptText };

  const thoughts = spans.filter((span) => span.role === 'thought');
  const isOpen =
    leavesFenceOpen(keptText, { start: 0, end: keptText.length }) && !keptText.endsWith('```');
  return {
    kind: 'calls',
    text: thoughts.map((span) => sliceOf(text, span)).join('\n'),
    calls: [{ callId: newCallId(JSON.stringify([reply.usage, text])), ...outcome.call }],
    notes,
    spans,
    keptText: isOpen ? `${keptText}\n\`\`\`` : keptText,
  };
}

function emptiness(reply: ModelReply, reading: Reading, closed: boolean): Unreadable {
  const where = reading.trim(reading.start);
  if (!closed)
    return new Unreadable('The reply ends inside its reasoning block.', where, 'cut-off');
  const { parts } = reply.message;
  if (parts.some((part) => part.type === 'call')) {
    return new Unreadable('The reply is a native tool call, but this format needs text.', where);
  }
  const hasReasoning = reading.start > 0 || parts.some((part) => part.type === 'reasoning');
  const problem = hasReasoning
    ? 'The reply has reasoning and nothing else.'
    : 'The reply is empty.';
  return new Unreadable(problem, where, 'empty-reply');
}

export function parseText(
  { grammar, advice }: Expectation,
  reply: ModelReply,
  tools: readonly ToolSignature[],
): Decision {
  const whole = textOf(reply.message.parts);
  const text = whole.slice(0, endTokenAt(whole));
  const reasoning = findReasoning(text, hasDecision);
  const stopAt = Math.max(reasoning.end, partialStopAt(text));
  let reading = new Reading(text.slice(0, stopAt), reasoning.end, tools);
  try {
    if (text.slice(reasoning.end).trim() === '') throw emptiness(reply, reading, reasoning.closed);
    let outcome = readOutcome(grammar, reading);
    if (outcome.kind === 'answer' && stopAt < text.length) {
      // An answer's last line may be any word, "O" included.
      reading = new Reading(text, reasoning.end, tools);
      outcome = readOutcome(grammar, reading);
    }
    const ranOn = dropTail(reading, outcome.end) || stopAt < text.length;
    if (reply.cutOff !== null && !(outcome.kind === 'call' && ranOn)) {
      const last = reading.spans.findLast(({ role }) => role !== 'dropped' && role !== 'thought');
      throw new Unreadable(reply.cutOff, reading.trim(last?.start ?? reading.start));
    }
    return decided(reply, reading, outcome);
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    return failed(advice, reply, reading, error);
  }
}
