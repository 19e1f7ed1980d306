import type { CaptureWriter } from '../../../shared/capture/capture-writer.ts';
import { isJsonObject, jsonOrNothing, type JsonObject } from '../../../shared/json.ts';
import { clip, plural } from '../../../shared/text.ts';
import type { Message } from '../../../shared/trace/message.ts';
import { objectOr } from '../../../shared/wire/values.ts';
import { parseExactly } from '../reading/exact-json.ts';

/** Each is compared with every call, so a list of any length would be slow. */
const MAX_ACTIONS = 100;
const MAX_DIFFERENCES_TOLD = 3;
const VALUE_LENGTH = 200;

interface Action {
  name: string;
  args: unknown;
}

/** An assistant's message, and the model call that gave it. */
export interface Reply {
  step: string;
  message: Message;
}

const shown = (value: unknown) => clip(JSON.stringify(value) ?? 'missing', VALUE_LENGTH);

/** Fields that only the call has are no difference, since the task says nothing of them. */
function differences(wanted: unknown, given: unknown, path = ''): string[] {
  if (JSON.stringify(wanted) === JSON.stringify(given)) return [];
  if (Array.isArray(wanted) && Array.isArray(given) && wanted.length === given.length) {
    return wanted.flatMap((item, index) => differences(item, given[index], `${path}[${index}]`));
  }
  // A long integer is an object too, and has no fields to compare.
  if (isJsonObject(wanted) && isJsonObject(given) && typeof wanted.toJSON !== 'function') {
    const fields = new Map(Object.entries(given));
    return Object.entries(wanted).flatMap(([key, value]) =>
      differences(value, fields.get(key), path ? `${path}.${key}` : key),
    );
  }
  return [`${path || 'the input'} was ${shown(given)} and should be ${shown(wanted)}`];
}

function callsIn({ step, message }: Reply) {
  return message.parts
    .filter((part) => part.type === 'call')
    .map((call) => ({
      step,
      name: call.name,
      args: jsonOrNothing(call.argumentsText, parseExactly),
    }));
}

/** The actions that no call made, each with the nearest call of its tool that is left over. */
function missedActions(actions: readonly Action[], replies: readonly Reply[]) {
  const left = new Set(replies.flatMap(callsIn));
  // Latest first, so that of equally near attempts the one that stood is taken.
  const nearestTo = ({ name, args }: Action) =>
    [...left]
      .filter((call) => call.name === name)
      .toReversed()
      .map((call) => ({ call, wrong: differences(args, call.args) }))
      .toSorted((a, b) => a.wrong.length - b.wrong.length)
      .at(0);
  const missed = actions.filter((action) => {
    const nearest = nearestTo(action);
    return !(nearest?.wrong.length === 0 && left.delete(nearest.call));
  });
  return missed.map((action) => {
    const nearest = nearestTo(action);
    if (nearest) left.delete(nearest.call);
    return { action, nearest };
  });
}

/** A τ-bench record has its task's right calls. For a failed task, marks where the run left them. */
export function noteGrade(writer: CaptureWriter, record: JsonObject, replies: readonly Reply[]) {
  const { reward } = record;
  const info = objectOr(record.info);
  const { actions: listed } = objectOr(info.task);
  const last = replies.at(-1)?.step;
  if (typeof reward !== 'number' || reward >= 1 || !Array.isArray(listed) || !last) return;
  const note = (step: string, code: string, message: string) =>
    writer.emit({ type: 'step.noted', step, notes: [{ code, severity: 'warning', message }] });

  const actions = listed
    .slice(0, MAX_ACTIONS)
    .map(objectOr)
    .flatMap(({ name, kwargs }) =>
      typeof name === 'string' ? [{ name, args: kwargs ?? {} }] : [],
    );
  for (const { action, nearest } of missedActions(actions, replies)) {
    if (!nearest) {
      const message = `The task expects a call that was never made: ${action.name} with ${shown(action.args)}`;
      note(last, 'missed-action', message);
      continue;
    }
    const more = nearest.wrong.length - MAX_DIFFERENCES_TOLD;
    const told = nearest.wrong.slice(0, MAX_DIFFERENCES_TOLD).join('; ');
    const rest = more > 0 ? `; and ${plural(more, 'more difference')}` : '';
    const message = `${action.name} got other arguments than the task expects: ${told}${rest}.`;
    note(nearest.call.step, 'missed-action', message);
  }

  const outputs = objectOr(objectOr(objectOr(info.reward_info).info).outputs);
  const unsaid = Object.keys(outputs).filter((text) => outputs[text] === false);
  const why = unsaid.length > 0 ? ` No reply said ${clip(unsaid.join(', '), VALUE_LENGTH)}.` : '';
  note(last, 'failed-task', `The benchmark gave this run a reward of ${reward}.${why}`);
}
