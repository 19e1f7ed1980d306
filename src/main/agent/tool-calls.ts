import { setTimeout as sleep } from 'node:timers/promises';
import type { Agent } from '../../shared/agent/agent.ts';
import type { JsonObject } from '../../shared/json.ts';
import type { ToolFailure } from '../../shared/trace/event.ts';
import {
  hintsOf,
  type OfferedTool,
  type ServerTool,
  type Violation,
} from '../../shared/trace/tool.ts';
import { errorResult } from '../tools/tool-result.ts';
import { trustsHints } from './approval-gate.ts';
import { OUTCOME_UNKNOWN, type CallState, type ReplyTurn } from './conversation.ts';
import type { LoopParts } from './loop-parts.ts';
import { ToolCallLost, type Outcome } from './ports.ts';
import { validateArguments } from './validate-arguments.ts';

const MAX_ATTEMPTS = 2;
const RETRY_WAIT_MS = 250;

const DENIED: Outcome = {
  status: 'denied',
  failure: null,
  result: errorResult('The user denied this call, so it was not run.'),
};

function failed(failure: ToolFailure, text: string): Outcome {
  return { status: 'error', failure, result: errorResult(text) };
}

function unknownTool(name: string, tools: readonly OfferedTool[]): Outcome {
  const names = tools.map((tool) => tool.name).join(', ');
  const choices = names ? `The tools are: ${names}.` : 'There are no tools.';
  return failed('unknown-tool', `There is no tool named "${name}". ${choices}`);
}

function invalidArguments(name: string, violations: readonly Violation[]): Outcome {
  const lines = violations.map(
    ({ path, message }) => `- ${path.join('.') || 'the arguments'} ${message}`,
  );
  return failed(
    'invalid-arguments',
    `${name} was not run, because its arguments do not match its schema:\n${lines.join('\n')}`,
  );
}

function isRepeatable(agent: Agent, tool: ServerTool): boolean {
  return trustsHints(agent, tool) && hintsOf(tool.definition).idempotent;
}

/** Only a call that got no answer is repeated, and only if repeating it can do no harm. */
async function callWithRetry(
  parts: LoopParts,
  step: string,
  tool: ServerTool,
  args: JsonObject,
): Promise<Outcome> {
  const { agent, toolbox, sink, signal } = parts;
  for (let attempt = 1; ; attempt++) {
    signal.throwIfAborted();
    sink.record({ type: 'tool.started', step, attempt });
    await sink.committed();
    try {
      const result = await toolbox.call(tool, args, { step, sink, signal });
      return result.isError
        ? { status: 'error', failure: 'tool-error', result }
        : { status: 'ok', failure: null, result };
    } catch (error) {
      if (signal.aborted || !(error instanceof ToolCallLost)) throw error;
      if (!isRepeatable(agent, tool))
        return failed(
          error.failure,
          `${error.message}\nThe call may or may not have taken effect.`,
        );
      if (attempt === MAX_ATTEMPTS) return failed(error.failure, error.message);
      sink.record({
        type: 'step.retried',
        step,
        attempt,
        reason: error.message,
        waitMs: RETRY_WAIT_MS,
      });
      await sleep(RETRY_WAIT_MS, undefined, { signal });
    }
  }
}

async function outcomeOf(parts: LoopParts, step: string, state: CallState): Promise<Outcome> {
  const { call, tool, supplied } = state;
  if (supplied) {
    const { result, failure } = supplied;
    return { status: result.isError ? 'error' : 'ok', failure, result, source: 'user' };
  }
  if (!tool?.origin) return unknownTool(call.name, parts.conversation.lastTools);
  const args = state.arguments ?? call.arguments;
  if (!args) {
    const problem = call.problem ?? 'They are not a JSON object.';
    return failed(
      'invalid-arguments',
      `${call.name} was not run, because its arguments could not be read. ${problem}`,
    );
  }
  const { violations } = validateArguments(tool.parameters, args);
  if (violations.length > 0) return invalidArguments(call.name, violations);

  const pending = {
    step,
    tool,
    arguments: args,
    isChanged: state.arguments !== null,
    isOutcomeUnknown: state.wasSent && !isRepeatable(parts.agent, tool.origin),
  };
  const recorded = parts.recording(pending);
  if (recorded) return recorded;
  if ((await parts.gate(pending, parts.signal)) === 'deny') {
    return state.wasSent ? { ...DENIED, result: OUTCOME_UNKNOWN } : DENIED;
  }
  return callWithRetry(parts, step, tool.origin, args);
}

/** Records the request at once, and returns the work that answers it. */
function requestCall(parts: LoopParts, reply: ReplyTurn, state: CallState): () => Promise<void> {
  const { sink, conversation, format, stopAt, signal } = parts;
  const { call } = state;
  const { callId, name, argumentsText, arguments: args } = call;
  const step = parts.stepId({ kind: 'tool', callId });
  const tool = conversation.lastTools.find((offered) => offered.name === name) ?? null;
  const validation = tool && args && validateArguments(tool.parameters, args);
  sink.record({
    type: 'tool.requested',
    step,
    parent: reply.step,
    callId,
    place: reply.calls.indexOf(state),
    name,
    argumentsText,
    arguments: args,
    tool,
    violations: validation?.violations ?? [],
  });
  if (validation?.schemaProblem) {
    const message = `The arguments were not checked, because the schema of ${name} cannot be used: ${validation.schemaProblem}`;
    sink.record({
      type: 'step.noted',
      step,
      notes: [{ code: 'unusable-schema', severity: 'warning', message }],
    });
  }
  // What the user changed before the run was stopped still holds.
  const edited = state.arguments && ({ kind: 'arguments', arguments: state.arguments } as const);
  for (const change of [edited, state.supplied]) {
    if (change) sink.record({ type: 'step.changed', step, change });
  }

  return async () => {
    await stopAt({ point: 'before-tool', step }, signal);
    const ended = await outcomeOf(parts, step, state);
    sink.record({
      type: 'tool.ended',
      step,
      ...ended,
      message: format.renderResult(call, ended.result),
    });
    await stopAt({ point: 'after-tool', step }, signal);
  };
}

/** Runs a reply's unanswered calls at the same time. The conversation keeps them in order. */
export async function answerCalls(parts: LoopParts, reply: ReplyTurn): Promise<void> {
  const { openPause } = parts.conversation;
  const answers = reply.calls.flatMap((state) => {
    if (state.result === null) return [requestCall(parts, reply, state)];
    const wasPausedHere =
      openPause?.point === 'after-tool' && openPause.callId === state.call.callId;
    const stop = { point: 'after-tool', step: state.step } as const;
    return wasPausedHere ? [() => parts.stopAt(stop, parts.signal)] : [];
  });
  // Every call settles first, so that none records anything after the run has ended.
  for (const settled of await Promise.allSettled(answers.map((answer) => answer()))) {
    if (settled.status === 'rejected') throw settled.reason;
  }
}
