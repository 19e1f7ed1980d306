import { clip } from '../../text.ts';
import { repaired, warning } from '../notes.ts';
import { objectOf, type Range, type ValueNode } from '../values/read-value.ts';
import { namesAnswer, namesNothing, noteName, offeredName } from './action-name.ts';
import { actionsIn, normalKey, type ActionObject } from './action-object.ts';
import type { JsonCandidate } from './find-json-action.ts';
import { brokenJson, refuseEarlyClose } from './labelled-input.ts';
import { callWithoutInput, callWithValue } from './map-input.ts';
import { Unreadable, type Outcome, type ReadCall, type Reading } from './reading.ts';
import { EXTRA_ACTION, INVENTED_OBSERVATION, readPreamble } from './surroundings.ts';

/** A string's range without its quotes. */
function contentOf({ value, start, end }: ValueNode): Range {
  return typeof value === 'string' ? { start: start + 1, end: end - 1 } : { start, end };
}

function noteIgnoredKeys(reading: Reading, { others }: ActionObject): void {
  const keys = [...others.keys()];
  if (keys.some((key) => normalKey(key) === 'observation')) {
    reading.note({
      ...INVENTED_OBSERVATION,
      message: 'The action has an observation that no tool returned. It was ignored.',
    });
  } else if (keys.length > 0) {
    reading.note(
      warning('ignored-text', `Keys beside the action were ignored: ${clip(keys.join(', '), 80)}.`),
    );
  }
}

function readAnswer(reading: Reading, action: ActionObject): string {
  const { input, node, name } = action;
  const text =
    typeof input?.value === 'string' ? input.value : JSON.stringify(input?.value ?? null);
  if (!input || input.value === null || text.trim() === '') {
    throw new Unreadable('The final answer is empty.', node);
  }
  noteName(reading, name, 'Final Answer');
  noteIgnoredKeys(reading, action);
  if (typeof input.value !== 'string') {
    reading.note(repaired('The final answer was not a string, and is shown as JSON.'));
  }
  reading.mark('answer', contentOf(input));
  return text;
}

function readCall(reading: Reading, action: ActionObject): ReadCall {
  const { input, node, others } = action;
  if (namesNothing(reading, action.name)) {
    throw new Unreadable(
      'The action names no tool, and there is no final answer.',
      action.nameNode ?? node,
    );
  }
  const name = offeredName(reading, action.name);
  noteName(reading, action.name, name);
  if (input) {
    noteIgnoredKeys(reading, action);
    const call = callWithValue(reading, name, input.value, { start: input.start, end: input.end });
    reading.mark('input', input);
    return call;
  }
  if (others.size === 0) return callWithoutInput(reading, name, node);
  reading.note(repaired('The arguments stood beside the action, with no "action_input".'));
  for (const member of others.values()) reading.mark('input', member);
  const values = objectOf(others);
  return { name, argumentsText: JSON.stringify(values), arguments: values };
}

function fenceEnd(reading: Reading, end: number): number {
  const next = reading.trim(end).start;
  if (reading.text.startsWith('```', next)) return next + 3;
  if (next === reading.text.length) reading.note(repaired('The code fence was never closed.'));
  return end;
}

/** Reads a reply in structured chat's grammar, given the JSON that counts. */
export function readJsonReply(reading: Reading, candidate: JsonCandidate): Outcome {
  const { value, start, introAt, fenced } = candidate;
  readPreamble(reading, introAt);
  if (!value.ok) throw brokenJson(reading, 'action', start, value);
  refuseEarlyClose(reading, value.node.end);
  const [action, ...extras] = actionsIn(reading, value.node);
  if (!action) throw new Unreadable('The JSON has no "action".', value.node);

  reading.note(...value.notes);
  if (!action.plain) {
    reading.note(
      repaired('The action was not one object with the keys "action" and "action_input".'),
    );
  }
  const last = extras.at(-1);
  if (last) {
    // Within an array, leaving out the later items leaves valid JSON for the model to see again.
    const isSibling =
      value.node.items?.includes(action.node) && value.node.items.includes(last.node);
    if (isSibling) reading.mark('dropped', { start: action.node.end, end: last.node.end });
    reading.note(EXTRA_ACTION);
  }
  if (typeof action.thought?.value === 'string') reading.mark('thought', contentOf(action.thought));
  if (action.nameNode) reading.mark('action', contentOf(action.nameNode));

  const end = fenced ? fenceEnd(reading, value.node.end) : value.node.end;
  return namesAnswer(reading, action.name)
    ? { kind: 'answer', text: readAnswer(reading, action), end }
    : { kind: 'call', call: readCall(reading, action), end };
}
