import { SdkHttpError } from '@modelcontextprotocol/client';
import { isFiniteNumber, type JsonObject } from '../../shared/json.ts';
import type { ServerTool, ToolResult } from '../../shared/trace/tool.ts';
import { ToolCallLost, type StepContext } from '../agent/ports.ts';
import { InputRefused, withInput } from './asks/input-rounds.ts';
import type { ServerRequests } from './asks/server-requests.ts';
import { CallTimers } from './call-timers.ts';
import type { Connection } from './connection.ts';
import { settingNotes } from './setting-notes.ts';
import { finishTask, needsTask } from './tasks.ts';
import { errorResult, outputNotes, toolResultOf } from './tool-result.ts';

interface CallContext extends StepContext {
  timeoutMs: number;
  requests: ServerRequests;
}

function progressListeners({ step, sink, signal }: StepContext, timers: CallTimers) {
  const statuses: string[] = [];
  const onProgress = ({ progress, total, message }: JsonObject, isRecorded = true) => {
    if (!isFiniteNumber(progress) || signal.aborted) return;
    timers.restart();
    if (!isRecorded) return;
    sink.record({
      type: 'tool.progress',
      step,
      progress,
      total: isFiniteNumber(total) ? total : null,
      text: typeof message === 'string' ? message : null,
    });
  };
  const onTaskStatus = (message: string) => {
    timers.restart();
    if (message !== statuses.at(-1)) onProgress({ progress: statuses.push(message), message });
  };
  return { onProgress, onTaskStatus };
}

export async function callTool(
  connection: Connection,
  tool: ServerTool,
  args: JsonObject,
  { step, sink, signal: cancelled, timeoutMs, requests }: CallContext,
): Promise<ToolResult> {
  const { definition } = tool;
  const timers = new CallTimers(tool, timeoutMs);
  const signal = AbortSignal.any([cancelled, timers.signal]);
  const { onProgress, onTaskStatus } = progressListeners({ step, sink, signal }, timers);
  const context = { step, signal, onProgress };
  const asTask = connection.isLegacy && needsTask(definition);
  const send = async (input: JsonObject) => {
    const params = { arguments: args, ...input, ...(asTask && { task: {} }) };
    const response = await connection.callTool(definition, params, context);
    return asTask ? finishTask(connection, response, context, onTaskStatus) : response;
  };
  try {
    const running = { step, sink, signal: cancelled, tool: definition.name, timers };
    const response = await requests.during(running, () => withInput(send, requests, context));
    // An error about a lost session is not the tool's, and a new session may well cure it.
    if (response.error && connection.link.loss !== null) throw new Error(connection.link.loss);
    const result = toolResultOf(response, definition);
    const notes = [
      ...outputNotes(definition, result),
      ...settingNotes(result, connection.isLegacy),
    ];
    if (notes.length > 0) sink.record({ type: 'step.noted', step, notes });
    return result;
  } catch (error) {
    signal.throwIfAborted();
    if (error instanceof InputRefused) return errorResult(error.message);
    const { link } = connection;
    const cause = link.explain(error);
    if (link.loss === null && error instanceof SdkHttpError && error.data.status < 500) {
      return errorResult(`The server "${tool.server}" refused the call. ${cause}`);
    }
    throw new ToolCallLost(
      'crash',
      `The server "${tool.server}" did not answer the call to ${definition.name}. ${cause}`,
    );
  } finally {
    timers.stop();
  }
}
