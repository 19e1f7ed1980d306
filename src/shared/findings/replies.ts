import { findLeakedCall, LEAKED_CALL } from '../formats/native/leaked-call.ts';
import { errorNote } from '../formats/notes.ts';
import { readArguments } from '../formats/values/read-arguments.ts';
import { clip } from '../text.ts';
import type { Note, Span, ToolCall } from '../trace/decision.ts';
import type { EventOf } from '../trace/event.ts';
import { textOf } from '../trace/message.ts';
import { offeredNames } from './between-calls.ts';
import { placeOfText, quote, type Evidence, type Place } from './evidence.ts';
import { kind, type Rule } from './rule.ts';
import type { Detector, Watch } from './watch.ts';

type Reply = EventOf<'model.ended'>;

const OUT_OF_TOKENS = /^(?:length|max_(?:output_)?tokens)$/i;
const TAIL_LENGTH = 40;
const DROPPING_CODES = new Set(['invented-observation', 'ignored-action', 'ignored-text']);
const SERVER_CODES = new Set(['repaired-response', 'finish-mismatch']);

/** What our own parser notes, for a reply that another program read. */
function unnoted({ step, decision, finishReason }: Reply, watch: Watch): Note[] {
  if (decision.notes.some(({ severity }) => severity === 'error')) return [];
  const isNative = watch.earlier(step, 'model.started')?.format === 'tools';
  // A text action can be complete before the model runs on into its limit.
  if (OUT_OF_TOKENS.test(finishReason ?? '') && (isNative || decision.kind !== 'calls')) {
    return [errorNote('cut-off', 'The reply was cut off at the token limit.')];
  }
  if (decision.kind === 'error') return [errorNote('unparseable-reply', decision.feedback)];
  const isNoted = decision.notes.some(({ code }) => code === LEAKED_CALL.code);
  const isLeaked = isNative && !isNoted && findLeakedCall(decision.text, offeredNames(watch, step));
  return isLeaked ? [LEAKED_CALL] : [];
}

function isAbout(note: Note, call: ToolCall): boolean {
  if (call.problem !== undefined) return call.problem === note.message;
  const reading = readArguments(call.argumentsText);
  return reading.ok && reading.notes.some(({ message }) => message === note.message);
}

function spanOf({ code, severity }: Note, spans: readonly Span[]): Span | undefined {
  let roles: Span['role'][] = ['input', 'action', 'answer'];
  if (severity === 'error') roles = ['broken'];
  if (DROPPING_CODES.has(code)) roles = ['dropped', 'reasoning'];
  return roles.flatMap((role) => spans.filter((span) => span.role === role))[0];
}

function placeIn(text: string, note: Note, reply: Reply, watch: Watch): Place | undefined {
  if (note.code === LEAKED_CALL.code) return findLeakedCall(text, offeredNames(watch, reply.step));
  const span = spanOf(note, reply.decision.spans);
  if (span && note.code !== 'repaired-output') return span;
  const quoted = /“([^”…]+)/.exec(note.message)?.[1] ?? '';
  return placeOfText(text, quoted) ?? span;
}

function evidenceOf(note: Note, reply: Reply, watch: Watch): Evidence[] {
  const { step, message, decision } = reply;
  if (SERVER_CODES.has(note.code)) return [];
  const argumentsOf = (name: string) => `Arguments of ${clip(name, 80)}`;
  const text = textOf(message.parts);
  if (note.code === 'cut-off') {
    const call = message.parts.findLast((part) => part.type === 'call');
    const last = call?.argumentsText ?? text;
    const tail = { start: last.length - TAIL_LENGTH, end: last.length };
    const label = call ? argumentsOf(call.name) : 'End of the reply';
    return last ? [{ step, label, quote: quote(last, tail) }] : [];
  }
  const calls = decision.kind === 'calls' && decision.spans.length === 0 ? decision.calls : [];
  const call = calls.find((candidate) => isAbout(note, candidate));
  if (call) return [{ step, label: argumentsOf(call.name), quote: quote(call.argumentsText) }];
  const place = placeIn(text, note, reply, watch);
  return place ? [{ step, label: 'Reply', quote: quote(text, place) }] : [];
}

const detectReplies: Detector = (event, watch) => {
  if (event.type !== 'model.ended') return;
  for (const note of [...event.decision.notes, ...unnoted(event, watch)]) {
    const evidence = evidenceOf(note, event, watch);
    const guess = note.code === LEAKED_CALL.code;
    watch.report({ ...note, step: event.step, evidence, ...(guess && { guess }) });
  }
};

const FOLLOW_FORMAT =
  'Show the model an example of the format in the prompt, or try another format.';
const CHECK_CHAT_SERVER = "Check the model server's tool parser and chat template.";

export const faultyReplies: Rule = {
  detect: detectReplies,
  kinds: {
    'cut-off': kind(
      'Reply cut off',
      "Raise the model's token limit, or ask for shorter replies.",
      'fork',
      'agent',
    ),
    'empty-reply': kind(
      'Empty reply',
      "Check the token limit, which reasoning also uses up, and the server's chat template.",
      'try',
      'fork',
    ),
    'unparseable-reply': kind('Unparseable reply', FOLLOW_FORMAT, 'try', 'fork'),
    'unparseable-arguments': kind(
      'Unparseable arguments',
      "Simplify the schema, or turn on the server's constrained decoding.",
      'try',
      'fork',
    ),
    'repaired-output': kind(
      'Repaired reply',
      `A stricter parser would have failed here. ${FOLLOW_FORMAT}`,
      'try',
      'fork',
    ),
    'repaired-response': kind(
      'Repaired response',
      'The model server strays from the API here, and another client may fail on it. The raw response shows how.',
    ),
    'leaked-call': kind(
      'Call written as text',
      `${CHECK_CHAT_SERVER} A model with no tool training may do better in a text format.`,
      'try',
      'fork',
    ),
    'finish-mismatch': kind('Wrong finish reason', CHECK_CHAT_SERVER),
    'invented-observation': kind(
      'Invented observation',
      'Tell the model to stop after its action, or set "Observation:" as a stop sequence.',
      'try',
      'fork',
    ),
    'ignored-action': kind(
      'Ignored action',
      'Tell the model to give one action or one answer in each reply.',
      'try',
      'fork',
    ),
    'ignored-text': kind('Ignored text', FOLLOW_FORMAT, 'try', 'fork'),
    'duplicate-key': kind(
      'Duplicate key',
      'Check that the last value is the one meant. If the model wanted both, let the parameter take a list.',
      'try',
      'fork',
    ),
    'imprecise-number': kind(
      'Imprecise number',
      'Declare long ids as strings in the schema.',
      'fork',
    ),
  },
};
