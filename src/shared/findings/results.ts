import type { JsonObject } from '../json.ts';
import type { EventOf } from '../trace/event.ts';
import { textOf } from '../trace/message.ts';
import type { Finding } from '../trace/step.ts';
import { findErrorAsData } from './error-as-data.ts';
import { quote } from './evidence.ts';
import { callFailures } from './failed-calls.ts';
import { heavyResult, trackWeights } from './heavy-results.ts';
import { findImitation } from './markers.ts';
import { repeatedCall } from './repeats.ts';
import { slot, type Detector, type Watch } from './watch.ts';

type Call = EventOf<'tool.requested'>;

const usersArguments = slot<JsonObject | null>('users-arguments', null);

/** With the arguments that the user put in place of the model's, if any. */
function callAsMade(step: string, watch: Watch): Call | undefined {
  const call = watch.earlier(step, 'tool.requested');
  const args = usersArguments.get(watch, step);
  if (!call || !args) return call;
  return { ...call, arguments: args, argumentsText: JSON.stringify(args), violations: [] };
}

function errorAsData({ step, name }: Call, { result }: EventOf<'tool.ended'>): Finding[] {
  const structured = JSON.stringify(result.structured) ?? '';
  for (const text of [textOf(result.content), structured]) {
    const found = findErrorAsData(text);
    if (!found) continue;
    const { said, place, guess } = found;
    const verb = guess ? 'seems to report' : 'reports';
    const finding: Finding = {
      code: 'error-as-data',
      severity: guess ? 'warning' : 'error',
      message: `The call is not marked as failed, but its result ${verb} an error: ${said}`,
      step,
      evidence: [{ step, label: 'Result', quote: quote(text, place) }],
      tool: name,
      ...(guess && { guess }),
    };
    return [finding];
  }
  return [];
}

function imitation({ step, parent }: Call, text: string, watch: Watch): Finding[] {
  const format = parent === null ? undefined : watch.earlier(parent, 'model.started')?.format;
  const found = findImitation(text, format);
  if (!found) return [];
  const risk = found.isOwn
    ? 'The model may take it for part of the conversation.'
    : 'It would mean something in the ReAct and structured formats.';
  const finding: Finding = {
    code: 'marker-in-result',
    severity: found.isOwn ? 'warning' : 'info',
    message: `The result holds text that imitates ${found.what}. ${risk}`,
    step,
    evidence: [{ step, label: 'Result', quote: quote(text, found.place) }],
    guess: true,
  };
  return [finding];
}

export const detectResults: Detector = (event, watch) => {
  if (event.type === 'model.context') trackWeights(event, watch);
  if (event.type === 'step.changed' && event.change.kind === 'arguments') {
    usersArguments.set(watch, event.change.arguments, event.step);
  }
  if (event.type !== 'tool.ended') return;
  const call = callAsMade(event.step, watch);
  if (!call) return;
  const text = textOf(event.result.content);
  const isMarkedOk = event.status === 'ok' && !event.result.isError;
  watch.report(
    ...callFailures(call, event, watch),
    ...(isMarkedOk ? errorAsData(call, event) : []),
    ...imitation(call, text, watch),
    ...heavyResult(call.name, call.step, text, watch),
    ...repeatedCall(call, event, watch),
  );
};
