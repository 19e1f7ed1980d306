import type { JsonObject } from '../json.ts';
import type { EventOf } from '../trace/event.ts';
import { textOf } from '../trace/message.ts';
import type { Finding } from '../trace/step.ts';
import { findErrorAsData } from './error-as-data.ts';
import { quote } from './evidence.ts';
import { callFailures } from './failed-calls.ts';
import { heavyResult, trackWeights } from './heavy-results.ts';
import { findImitation } from './markers.ts';
import { CHECK_SERVER } from './note-kinds.ts';
import { repeatedCall } from './repeats.ts';
import { kind, type Rule } from './rule.ts';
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

const detectResults: Detector = (event, watch) => {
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

export const faultyResults: Rule = {
  detect: detectResults,
  kinds: {
    'unknown-tool': kind(
      'Unknown tool',
      'Rename the tool to what the model expects, or remove the wrong name from the prompt and the descriptions.',
      'edit',
      'try',
      'fork',
    ),
    'invalid-arguments': kind(
      'Invalid arguments',
      "Say in the parameter's description what it takes, with an example.",
      'edit',
      'try',
      'fork',
    ),
    'tool-error': kind(
      'Tool error',
      'If the arguments caused it, say in the description what the tool accepts. If not, the fault is in the tool.',
      'edit',
      'try',
      'fork',
    ),
    'no-recorded-result': kind(
      'No recorded result',
      'Fork here and type a result, or fork with an agent that has this tool.',
      'fork',
    ),
    'error-as-data': kind(
      'Error returned as data',
      'Have the tool set isError, so that the model and your metrics both see a failure.',
      'fork',
    ),
    timeout: kind(
      'Tool timed out',
      'Make the tool faster, or raise timeouts.toolSeconds.',
      'fork',
      'agent',
    ),
    crash: kind('Server crashed', CHECK_SERVER, 'fork'),
    'oversized-result': kind(
      'Oversized result',
      'Have the tool page, filter or summarise, and say in its description how to ask for less.',
      'edit',
      'fork',
    ),
    'raw-html': kind(
      'Raw HTML',
      'Have the tool return text or Markdown. Markup costs tokens and can hide instructions.',
      'fork',
    ),
    'marker-in-result': kind(
      'Marker in a result',
      "Loopscope's loop never reads a result as an action, but the model may obey it. Check its next reply, and escape such text in the tool.",
      'fork',
    ),
  },
};
