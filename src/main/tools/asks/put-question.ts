import { randomUUID } from 'node:crypto';
import { INTERNAL_ERROR, ProtocolError } from '@modelcontextprotocol/client';
import { formFields, withDefaults } from '../../../shared/asks/form-fields.ts';
import type { Answer, Question, QuestionOf } from '../../../shared/asks/question.ts';
import { messageOf } from '../../../shared/errors.ts';
import type { JsonObject } from '../../../shared/json.ts';
import { textOf } from '../../../shared/trace/message.ts';
import type { EventSink } from '../../agent/ports.ts';
import { unlessAborted } from '../../children/wait.ts';
import { secretsInValue } from '../../secrets/find-secrets.ts';
import { maskEverywhere } from '../../secrets/masker.ts';
import type { Host, SamplingModel } from './host.ts';

/** The code that MCP gives a sampling request which the user rejects. */
const USER_REJECTED = -1;
const AT_LIMIT = /^(length|max_tokens|max_output_tokens)$/;
/** Narrower than for a variable, since a form also asks for an author, a keyword or a passenger. */
const SECRET_FIELD =
  /pass(?:word|phrase|code)|secret|token|(?:api|access|private).?key|credential/i;

export interface Asking {
  host: Host;
  sink: EventSink;
  server: string;
  tool: string;
  /** The tool call's step. */
  parent: string;
  isParentGuessed: boolean;
  /** The user stopped the call. */
  cancelled: AbortSignal;
  /** For any reason, no answer is wanted any more. */
  lapsed: AbortSignal;
}

/** A declined elicitation is a result, and a declined sampling request an error. */
export function declined({ kind }: Question): JsonObject {
  if (kind !== 'sampling') return { action: 'decline' };
  throw new ProtocolError(USER_REJECTED, 'The request to use the model was declined.');
}

/** MCP forbids a form to ask for a secret, and some do. */
function secretsInForm(form: JsonObject, content: JsonObject = {}): string[] {
  return formFields(form).flatMap(({ name, label, schema }) => {
    const value = content[name];
    const isSecret = SECRET_FIELD.test(`${name} ${label}`) || schema.format === 'password';
    return isSecret && typeof value === 'string' ? secretsInValue('secret', value) : [];
  });
}

async function answerTo(step: string, question: Question, asking: Asking): Promise<Answer> {
  const { host, sink, server, tool, cancelled, lapsed } = asking;
  if (!host.ask) {
    sink.record({ type: 'question.answered', step, action: 'decline', by: 'default' });
    return { action: 'decline' };
  }
  // At once, so that the question ends before its call does.
  const onLapse = () =>
    sink.record(
      cancelled.aborted
        ? { type: 'step.abandoned', step, status: 'cancelled' }
        : { type: 'question.answered', step, action: 'cancel', by: 'server' },
    );
  lapsed.addEventListener('abort', onLapse);
  const { action, content } = await unlessAborted(
    lapsed,
    host.ask({ step, server, tool, question }, lapsed),
  ).finally(() => lapsed.removeEventListener('abort', onLapse));
  lapsed.throwIfAborted();
  const isFilled = action === 'accept' && question.kind === 'form';
  const answer = { action, ...(isFilled && { content: withDefaults(question.schema, content) }) };
  if (isFilled) maskEverywhere(secretsInForm(question.schema, content));
  sink.record({ type: 'question.answered', step, ...answer, by: 'user' });
  return answer;
}

async function sample(
  step: string,
  request: QuestionOf<'sampling'>,
  model: SamplingModel,
  { sink, lapsed }: Asking,
): Promise<JsonObject> {
  try {
    const { message, usage, finishReason } = await model.complete(request, lapsed);
    const text = textOf(message.parts);
    sink.record({ type: 'question.sampled', step, text, usage, error: null });
    const stopReason = AT_LIMIT.test(finishReason ?? '') ? 'maxTokens' : 'endTurn';
    return { role: 'assistant', content: { type: 'text', text }, model: model.name, stopReason };
  } catch (cause) {
    lapsed.throwIfAborted();
    const error = messageOf(cause);
    sink.record({ type: 'question.sampled', step, text: null, usage: null, error });
    // The cause can name the user's provider and account, which are not the server's business.
    throw new ProtocolError(INTERNAL_ERROR, 'The model gave no reply.');
  }
}

/** Records a question as a step under its call, and resolves to the result for the server. */
export async function putQuestion(question: Question, asking: Asking): Promise<JsonObject> {
  const { host, sink, server, tool, parent, isParentGuessed, lapsed } = asking;
  lapsed.throwIfAborted();
  const step = randomUUID();
  sink.record({
    type: 'question.asked',
    step,
    parent,
    server,
    name: tool,
    question,
    ...(isParentGuessed && { isParentGuessed }),
  });
  const answer = await answerTo(step, question, asking);
  if (question.kind !== 'sampling') return answer;
  if (answer.action !== 'accept' || !host.model) return declined(question);
  return sample(step, question, host.model, asking);
}
