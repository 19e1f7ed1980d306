import { SdkHttpError } from '@modelcontextprotocol/client';
import type { JsonObject } from '../../shared/json.ts';
import { formatDuration } from '../../shared/text.ts';
import type { ServerTool, ToolResult } from '../../shared/trace/tool.ts';
import { ToolCallLost, type StepContext } from '../agent/ports.ts';
import type { Connection } from './connection.ts';
import { MAX_TIMER_MS, OVERALL_TIMEOUT_FACTOR } from './limits.ts';
import { errorResult, toolResultOf } from './tool-result.ts';

/** One timer that progress restarts, and one that nothing does. */
function startTimers({ server, definition }: ServerTool, timeoutMs: number) {
  const controller = new AbortController();
  const after = (ms: number, what: string) =>
    setTimeout(
      () => {
        const message = `${definition.name} on the server "${server}" ${what} ${formatDuration(ms)}.`;
        controller.abort(new ToolCallLost('timeout', message));
      },
      Math.min(ms, MAX_TIMER_MS),
    );
  const quiet = after(timeoutMs, 'gave no answer and no progress for');
  const overall = after(
    timeoutMs * OVERALL_TIMEOUT_FACTOR,
    'was still running after the overall limit of',
  );
  return {
    signal: controller.signal,
    restart: () => quiet.refresh(),
    stop: () => [quiet, overall].forEach((timer) => clearTimeout(timer)),
  };
}

export async function callTool(
  connection: Connection,
  tool: ServerTool,
  args: JsonObject,
  { step, sink, signal: cancelled, timeoutMs }: StepContext & { timeoutMs: number },
): Promise<ToolResult> {
  const timers = startTimers(tool, timeoutMs);
  const signal = AbortSignal.any([cancelled, timers.signal]);
  const onProgress = ({ progress, total, message }: JsonObject) => {
    if (typeof progress !== 'number' || signal.aborted) return;
    timers.restart();
    sink.record({
      type: 'tool.progress',
      step,
      progress,
      total: typeof total === 'number' ? total : null,
      text: typeof message === 'string' ? message : null,
    });
  };
  try {
    const response = await connection.callTool(tool.definition, args, { step, signal, onProgress });
    // An error about a lost session is not the tool's, and a new session may well cure it.
    if (response.error && connection.link.loss !== null) throw new Error(connection.link.loss);
    return toolResultOf(response, tool.definition);
  } catch (error) {
    signal.throwIfAborted();
    const { link } = connection;
    const cause = link.explain(error);
    if (link.loss === null && error instanceof SdkHttpError && error.data.status < 500) {
      return errorResult(`The server "${tool.server}" refused the call. ${cause}`);
    }
    throw new ToolCallLost(
      'crash',
      `The server "${tool.server}" did not answer the call to ${tool.definition.name}. ${cause}`,
    );
  } finally {
    timers.stop();
  }
}
