import { randomUUID } from 'node:crypto';
import { canonicalJson } from '../../shared/catalogue/canonical-json.ts';
import { FORMATS } from '../../shared/formats/registry.ts';
import { isFiniteNumber, isJsonObject, type JsonObject } from '../../shared/json.ts';
import type { EventDraft, ToolFailure } from '../../shared/trace/event.ts';
import type { ToolResult } from '../../shared/trace/tool.ts';
import { validateArguments } from '../agent/validate-arguments.ts';
import { errorResult, toolResultOf } from '../tools/tool-result.ts';
import { objectAt, textOrNull } from './frames.ts';
import type { TapTrace } from './tap-trace.ts';

type Asked = Pick<EventDraft<'tool.requested'>, 'callId' | 'name' | 'argumentsText' | 'tool'>;

interface OpenCall {
  request: EventDraft<'tool.requested'>;
  /** Set while the server waits for the client to repeat the call with more input. */
  nextRound?: string;
  taskId?: string | null;
}

/** The tap tells what the server said. Whether that fits the output schema is the client's matter. */
const ANY_TOOL = { name: 'tool', inputSchema: {} };

const roundOf = (
  { name, arguments: args }: Pick<OpenCall['request'], 'name' | 'arguments'>,
  state: unknown,
) => canonicalJson([name, state ?? args]);

/** The tool steps of a session. The rounds of `input_required`, or a task's polls, are one call. */
export class Calls {
  readonly #trace: TapTrace;
  readonly #open = new Map<string, OpenCall>();

  constructor(trace: TapTrace) {
    this.#trace = trace;
  }

  get steps(): string[] {
    return [...this.#open.keys()];
  }

  /** Gives the step of a `tools/call` request. */
  begin(asked: Asked, params: JsonObject): string {
    const given = params.arguments ?? {};
    const args = isJsonObject(given) ? given : null;
    if ('requestState' in params || 'inputResponses' in params) {
      const round = roundOf({ name: asked.name, arguments: args }, params.requestState);
      for (const [step, call] of this.#open) {
        if (call.nextRound !== round) continue;
        call.nextRound = undefined;
        return step;
      }
    }
    const step = randomUUID();
    const { tool } = asked;
    const violations = tool && args ? validateArguments(tool.parameters, args).violations : [];
    const request = { ...asked, step, parent: null, arguments: args, violations };
    const call: OpenCall = { request: { type: 'tool.requested', ...request } };
    this.#open.set(step, call);
    this.#trace.record(call.request);
    this.#trace.record({ type: 'tool.started', step, attempt: 1 });
    return step;
  }

  stepOfTask(taskId: unknown): string | null {
    if (typeof taskId !== 'string') return null;
    return this.steps.find((step) => this.#open.get(step)?.taskId === taskId) ?? null;
  }

  progress(step: string, { progress, total, message }: JsonObject): void {
    if (!this.#open.has(step) || !isFiniteNumber(progress)) return;
    const known = { total: isFiniteNumber(total) ? total : null, text: textOrNull(message) };
    this.#trace.record({ type: 'tool.progress', step, progress, ...known });
  }

  /** `method` is that of the request: the call itself, or one about its task. */
  answer(step: string, method: string, response: JsonObject): void {
    const call = this.#open.get(step);
    if (!call) return;
    const result = objectAt(response, 'result');
    const taskId = textOrNull(objectAt(result, 'task').taskId ?? result.taskId);
    if (method === 'tasks/cancel') {
      if (!response.error) this.cancel(step);
    } else if (method !== 'tools/call' && method !== 'tasks/result') {
      this.#notePoll(step, result);
    } else if (result.resultType === 'input_required') {
      call.nextRound = roundOf(call.request, result.requestState);
    } else if (taskId !== null && !('content' in result)) {
      call.taskId = taskId;
    } else {
      this.#end(step, toolResultOf(response, ANY_TOOL), 'tool-error');
    }
  }

  /** In the modern era a poll carries the outcome. In the legacy one, `tasks/result` follows. */
  #notePoll(step: string, task: JsonObject): void {
    if (task.status === 'cancelled') this.cancel(step);
    else if (task.result || task.error) this.#end(step, toolResultOf(task, ANY_TOOL), 'tool-error');
  }

  fail(step: string, cause: string): void {
    this.#end(step, errorResult(cause), 'crash');
  }

  cancel(step: string): void {
    if (!this.#open.delete(step)) return;
    this.#trace.record({ type: 'step.abandoned', step, status: 'cancelled' });
  }

  #end(step: string, result: ToolResult, failure: ToolFailure): void {
    const request = this.#open.get(step)?.request;
    if (!request) return;
    this.#open.delete(step);
    this.#trace.record({
      type: 'tool.ended',
      step,
      status: result.isError ? 'error' : 'ok',
      failure: result.isError ? failure : null,
      result,
      message: FORMATS.tools.renderResult(request, result),
    });
  }
}
