import { setTimeout as sleep } from 'node:timers/promises';
import { isJsonObject, numberOf, stringOf, type JsonObject } from '../../shared/json.ts';
import type { ToolDefinition } from '../../shared/trace/tool.ts';
import type { Connection, RequestContext } from './connection.ts';

const POLL_MS = { least: 100, usual: 1000, most: 5000 };
const CANCEL_WAIT_MS = 1000;

export function needsTask({ execution }: ToolDefinition): boolean {
  return isJsonObject(execution) && execution.taskSupport === 'required';
}

/** Tells of each status until the signal aborts or the server stops giving one. */
async function watch(
  connection: Connection,
  first: JsonObject,
  context: RequestContext,
  onStatus: (text: string) => void,
): Promise<void> {
  for (let task: unknown = first; isJsonObject(task);) {
    onStatus(stringOf(task.statusMessage ?? task.status));
    const wishedMs = numberOf(task.pollInterval) || POLL_MS.usual;
    const waitMs = Math.min(Math.max(wishedMs, POLL_MS.least), POLL_MS.most);
    await sleep(waitMs, undefined, { signal: context.signal });
    task = (await connection.request('tasks/get', { taskId: first.taskId }, context)).result;
  }
}

/** The final response to a legacy call that was answered with a task. Any other is kept as it is. */
export async function finishTask(
  connection: Connection,
  response: JsonObject,
  { step, signal }: RequestContext,
  onStatus: (text: string) => void,
): Promise<JsonObject> {
  const task = isJsonObject(response.result) ? response.result.task : undefined;
  if (!isJsonObject(task) || typeof task.taskId !== 'string') return response;
  const params = { taskId: task.taskId };
  const finished = new AbortController();
  // The result alone decides the call, so a failure to watch is no failure.
  watch(connection, task, { step, signal: finished.signal }, onStatus).catch(() => {});
  try {
    // This waits for the task's end, and carries the task's questions meanwhile.
    return await connection.request('tasks/result', params, { step, signal });
  } finally {
    finished.abort();
    if (signal.aborted) {
      const brief = { step, signal: AbortSignal.timeout(CANCEL_WAIT_MS) };
      await connection.request('tasks/cancel', params, brief).catch(() => {});
    }
  }
}
