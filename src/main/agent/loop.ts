import { isDeepStrictEqual } from 'node:util';
import { AGENT_DEFAULTS, modelLabel } from '../../shared/agent/agent.ts';
import { offerTools, unusedEdits } from '../../shared/agent/offer-tools.ts';
import { messageOf } from '../../shared/errors.ts';
import type { ModelRequest } from '../../shared/formats/format.ts';
import { templateProblems } from '../../shared/formats/template.ts';
import { plural } from '../../shared/text.ts';
import type { Note } from '../../shared/trace/decision.ts';
import type { EventDraft } from '../../shared/trace/event.ts';
import type { Message } from '../../shared/trace/message.ts';
import type { OfferedTool, ServerTool } from '../../shared/trace/tool.ts';
import { fitRequest, hasSignedReasoning, stampReply } from '../../shared/wire/fit-request.ts';
import { formatOn } from '../../shared/wire/tool-forms.ts';
import type { ReplyTurn } from './conversation.ts';
import type { LoopParts } from './loop-parts.ts';
import { answerCalls } from './tool-calls.ts';

export type RunEnding = Omit<EventDraft<'run.ended'>, 'type'>;

/** A fault that the model cannot be told about, so the run ends. */
class RunProblem extends Error {
  readonly code: string;

  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}

function sharedPrefixLength(earlier: readonly Message[], later: readonly Message[]): number {
  const firstNew = later.findIndex((message, index) => !isDeepStrictEqual(message, earlier[index]));
  return firstNew === -1 ? later.length : firstNew;
}

const promptOf = ({ conversation, agent }: LoopParts) => conversation.run?.agent ?? agent;

function settingsNotes(parts: LoopParts, tools: readonly ServerTool[]): Note[] {
  const { template, edits = {} } = promptOf(parts);
  const isUsed = template !== undefined && parts.format.defaultTemplate !== null;
  return [
    ...(isUsed ? templateProblems(template) : []).map((message): Note => ({
      code: 'template',
      severity: 'warning',
      message,
    })),
    ...unusedEdits(tools, edits).map((name): Note => ({
      code: 'unused-edit',
      severity: 'info',
      message: `The edit of "${name}" changed nothing here, because no server lists that name.`,
    })),
  ];
}

function droppedReasoning(count: number): Note {
  const message = `The reasoning of ${plural(count, 'earlier turn')} was not sent back: the provider signed it for another request, and would refuse it in this one.`;
  return { code: 'dropped-reasoning', severity: 'info', message };
}

function listTools({ toolbox, signal }: LoopParts): Promise<ServerTool[]> {
  return toolbox.list(signal).catch((error: unknown) => {
    throw new RunProblem('server-error', messageOf(error));
  });
}

async function askModel(parts: LoopParts, serverTools: ServerTool[], isFirst: boolean) {
  const { agent, format, model, sink, conversation, signal } = parts;
  const step = parts.stepId({ kind: 'model' });
  const label = modelLabel(agent.model);
  sink.record({ type: 'model.started', step, model: label, format: format.id });
  const notes = isFirst ? settingsNotes(parts, serverTools) : [];
  if (notes.length > 0) sink.record({ type: 'step.noted', step, notes });

  const { system, template, edits = {}, model: written } = promptOf(parts);
  const offered = offerTools(serverTools, edits, formatOn(format.id, agent.model.api));
  // The same list as before spares the history, the masker and the store their work on it.
  const { lastTools } = conversation;
  const tools = isDeepStrictEqual(offered, lastTools) ? (lastTools as OfferedTool[]) : offered;
  const history = conversation.historyFor({ format: format.id, model: label, tools });
  const rendered = format.render({ system, template, tools, history });
  const request = fitRequest(rendered, written);
  const seenBefore = sharedPrefixLength(conversation.lastContext, request.messages);
  sink.record({ type: 'model.context', step, context: request.messages, tools, seenBefore });
  const signed = ({ messages }: ModelRequest) =>
    messages.slice(seenBefore).filter(hasSignedReasoning).length;
  const dropped = signed(rendered) - signed(request);
  if (dropped > 0) sink.record({ type: 'step.noted', step, notes: [droppedReasoning(dropped)] });

  const reply = await model.complete(request, { step, sink, signal }).catch((error: unknown) => {
    signal.throwIfAborted();
    sink.record({ type: 'model.failed', step, error: messageOf(error) });
    throw new RunProblem('model-error', messageOf(error));
  });
  const decision = format.parse(reply, tools);
  const { finishReason, usage } = reply;
  const message = stampReply(reply.message, request, written);
  sink.record({ type: 'model.ended', step, message, decision, finishReason, usage });
  await parts.stopAt({ point: 'after-model', step }, signal);
}

/** The reply's answer, or null once its calls are answered. The user may have changed it. */
async function actOnReply(parts: LoopParts): Promise<string | null> {
  const reply = parts.conversation.lastReply;
  if (reply?.decision.kind === 'final') return reply.decision.text;
  if (reply) await answerCalls(parts, reply);
  return null;
}

/** A resumed or forked run may start with a reply that was never acted on in full. */
async function takeUpReply(parts: LoopParts, { step, calls }: ReplyTurn): Promise<string | null> {
  if (parts.conversation.openPause?.point === 'after-model') {
    await parts.stopAt({ point: 'after-model', step }, parts.signal);
    await listTools(parts);
  } else if (calls.some(({ result }) => result === null)) {
    await listTools(parts);
  }
  return actOnReply(parts);
}

async function loopUntilAnswer(parts: LoopParts): Promise<string> {
  const { agent, conversation, signal } = parts;
  const earlier = conversation.lastReply && (await takeUpReply(parts, conversation.lastReply));
  if (earlier !== null) return earlier;

  const maxSteps = agent.maxSteps ?? AGENT_DEFAULTS.maxSteps;
  for (let count = 0; count < maxSteps; count++) {
    const serverTools = await listTools(parts);
    await parts.stopAt({ point: 'before-model', step: null }, signal);
    signal.throwIfAborted();
    await askModel(parts, serverTools, count === 0);
    const answer = await actOnReply(parts);
    if (answer !== null) return answer;
  }
  throw new RunProblem(
    'step-limit',
    `Stopped at the step limit: ${plural(maxSteps, 'model call')} gave no answer. Raise maxSteps to allow more.`,
  );
}

/** Answers a user's message, or with none goes on. Never rejects: each way to stop is an ending. */
export async function runLoop(parts: LoopParts, message: Message | null): Promise<RunEnding> {
  if (message) {
    parts.sink.record({ type: 'user.message', step: parts.stepId({ kind: 'user' }), message });
  }
  try {
    return { status: 'ok', answer: await loopUntilAnswer(parts), problem: null };
  } catch (error) {
    if (parts.signal.aborted) return { status: 'cancelled', answer: null, problem: null };
    const code = error instanceof RunProblem ? error.code : 'internal-error';
    return {
      status: 'error',
      answer: null,
      problem: { code, severity: 'error', message: messageOf(error) },
    };
  }
}
