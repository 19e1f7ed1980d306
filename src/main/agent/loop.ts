import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { AGENT_DEFAULTS, modelLabel } from '../../shared/agent/agent.ts';
import { offerTools, unusedEdits } from '../../shared/agent/offer-tools.ts';
import { messageOf } from '../../shared/errors.ts';
import { templateProblems } from '../../shared/formats/template.ts';
import { plural } from '../../shared/text.ts';
import type { Decision, Note } from '../../shared/trace/decision.ts';
import type { EventDraft } from '../../shared/trace/event.ts';
import type { Message } from '../../shared/trace/message.ts';
import type { OfferedTool, ServerTool } from '../../shared/trace/tool.ts';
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

function settingsNotes({ agent, format }: LoopParts, tools: readonly ServerTool[]): Note[] {
  const template = format.defaultTemplate === null ? undefined : agent.template;
  return [
    ...(template === undefined ? [] : templateProblems(template)).map((message): Note => ({
      code: 'template',
      severity: 'warning',
      message,
    })),
    ...unusedEdits(tools, agent.edits ?? {}).map((name): Note => ({
      code: 'unused-edit',
      severity: 'info',
      message: `The edit of "${name}" changed nothing here, because no server lists that name.`,
    })),
  ];
}

async function askModel(parts: LoopParts, step: string, tools: OfferedTool[]): Promise<Decision> {
  const { agent, format, model, sink, conversation, signal } = parts;
  const { system, template } = agent;
  const request = format.render({ system, template, tools, history: conversation.history });
  const seenBefore = sharedPrefixLength(conversation.lastContext, request.messages);
  sink.record({ type: 'model.context', step, context: request.messages, tools, seenBefore });

  const reply = await model.complete(request, { step, sink, signal }).catch((error: unknown) => {
    signal.throwIfAborted();
    sink.record({ type: 'model.failed', step, error: messageOf(error) });
    throw new RunProblem('model-error', messageOf(error));
  });
  const decision = format.parse(reply, tools);
  const { message, finishReason, usage } = reply;
  sink.record({ type: 'model.ended', step, message, decision, finishReason, usage });
  return decision;
}

async function loopUntilAnswer(parts: LoopParts): Promise<string> {
  const { agent, format, toolbox, sink, gate, signal } = parts;
  const maxSteps = agent.maxSteps ?? AGENT_DEFAULTS.maxSteps;
  for (let count = 0; count < maxSteps; count++) {
    const serverTools = await toolbox.list(signal).catch((error: unknown) => {
      throw new RunProblem('server-error', messageOf(error));
    });
    await gate({ kind: 'model' }, signal);
    signal.throwIfAborted();

    const step = randomUUID();
    sink.record({ type: 'model.started', step, model: modelLabel(agent.model), format: format.id });
    const notes = count === 0 ? settingsNotes(parts, serverTools) : [];
    if (notes.length > 0) sink.record({ type: 'step.noted', step, notes });

    const tools = offerTools(serverTools, agent.edits ?? {}, format);
    const decision = await askModel(parts, step, tools);
    if (decision.kind === 'final') return decision.text;
    if (decision.kind === 'calls') await answerCalls(parts, step, decision.calls, tools);
  }
  throw new RunProblem(
    'step-limit',
    `Stopped at the step limit: ${plural(maxSteps, 'model call')} gave no answer. Raise maxSteps to allow more.`,
  );
}

/** Answers one user message. Never rejects: each way to stop is an ending. */
export async function runLoop(parts: LoopParts, message: Message): Promise<RunEnding> {
  parts.sink.record({ type: 'user.message', step: randomUUID(), message });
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
