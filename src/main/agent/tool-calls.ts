import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { JsonObject } from '../../shared/json.ts';
import type { ToolCall } from '../../shared/trace/decision.ts';
import type { EventDraft, ToolFailure } from '../../shared/trace/event.ts';
import {
  hintsOf,
  type OfferedTool,
  type ServerTool,
  type Violation,
} from '../../shared/trace/tool.ts';
import { trustsHints } from './approval-gate.ts';
import { errorResult } from './conversation.ts';
import type { LoopParts } from './loop-parts.ts';
import { ToolCallLost } from './ports.ts';
import { validateArguments } from './validate-arguments.ts';

const MAX_ATTEMPTS = 2;
const RETRY_WAIT_MS = 250;

type Outcome = Pick<EventDraft<'tool.ended'>, 'status' | 'failure' | 'result'>;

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

/** Only a call that got no answer is repeated, and only if repeating it can do no harm. */
async function callWithRetry(
  parts: LoopParts,
  step: string,
  tool: ServerTool,
  args: JsonObject,
): Promise<Outcome> {
  const { agent, toolbox, sink, signal } = parts;
  const isRepeatable = trustsHints(agent, tool) && hintsOf(tool.definition).idempotent;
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
      if (!isRepeatable)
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

/** Records the request at once, and returns the work that answers it. */
function requestCall(
  parts: LoopParts,
  parent: string,
  call: ToolCall,
  tools: readonly OfferedTool[],
): () => Promise<void> {
  const { sink, gate, format, signal } = parts;
  const { callId, name, argumentsText, arguments: args } = call;
  const step = randomUUID();
  const tool = tools.find((offered) => offered.name === name) ?? null;
  const validation = tool && args && validateArguments(tool.parameters, args);
  const violations = validation?.violations ?? [];
  sink.record({
    type: 'tool.requested',
    step,
    parent,
    callId,
    name,
    argumentsText,
    arguments: args,
    tool,
    violations,
  });
  if (validation?.schemaProblem) {
    const message = `The arguments were not checked, because the schema of ${name} cannot be used: ${validation.schemaProblem}`;
    sink.record({
      type: 'step.noted',
      step,
      notes: [{ code: 'unusable-schema', severity: 'warning', message }],
    });
  }

  async function outcome(): Promise<Outcome> {
    if (!tool?.origin) return unknownTool(name, tools);
    if (!args) {
      const problem = call.problem ?? 'They are not a JSON object.';
      return failed(
        'invalid-arguments',
        `${name} was not run, because its arguments could not be read. ${problem}`,
      );
    }
    if (violations.length > 0) return invalidArguments(name, violations);
    if ((await gate({ kind: 'tool', step, tool, arguments: args }, signal)) === 'deny')
      return DENIED;
    return callWithRetry(parts, step, tool.origin, args);
  }

  return async () => {
    const ended = await outcome();
    sink.record({
      type: 'tool.ended',
      step,
      ...ended,
      message: format.renderResult(call, ended.result),
    });
  };
}

/** Runs one reply's calls at the same time. The conversation keeps their results in order. */
export async function answerCalls(
  parts: LoopParts,
  modelStep: string,
  calls: readonly ToolCall[],
  tools: readonly OfferedTool[],
): Promise<void> {
  const answers = calls.map((call) => requestCall(parts, modelStep, call, tools));
  // Every call settles first, so that none records anything after the run has ended.
  for (const settled of await Promise.allSettled(answers.map((answer) => answer()))) {
    if (settled.status === 'rejected') throw settled.reason;
  }
}
