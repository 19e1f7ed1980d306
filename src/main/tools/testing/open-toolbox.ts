import { randomUUID } from 'node:crypto';
import { onTestFinished } from 'vitest';
import type { ServerSettings } from '../../../shared/agent/agent.ts';
import type { JsonObject } from '../../../shared/json.ts';
import { textOf } from '../../../shared/trace/message.ts';
import type { StepContext } from '../../agent/ports.ts';
import { createToolbox, type ToolboxOptions } from '../toolbox.ts';
import { createRecordingSink } from './recording-sink.ts';

/** A toolbox on one server named "test", closed when the test ends. */
export function openToolbox(server: ServerSettings, options: Partial<ToolboxOptions> = {}) {
  const sink = createRecordingSink();
  const never = new AbortController().signal;
  const toolbox = createToolbox({
    servers: { test: server },
    baseFolder: import.meta.dirname,
    sink,
    toolTimeoutMs: 50_000,
    ...options,
  });
  onTestFinished(() => toolbox.close());

  const call = async (name: string, args: JsonObject = {}, context: Partial<StepContext> = {}) => {
    const tool = (await toolbox.list(never)).find(({ definition }) => definition.name === name);
    if (!tool) throw new Error(`${name} is not listed`);
    return toolbox.call(tool, args, { step: randomUUID(), sink, signal: never, ...context });
  };
  return {
    toolbox,
    sink,
    call,
    text: async (name: string, args?: JsonObject) => textOf((await call(name, args)).content),
    names: async () => (await toolbox.list(never)).map(({ definition }) => definition.name),
    reasons: () => sink.ofType('discovery.started').map(({ reason }) => reason),
    discovered: () => sink.ofType('discovery.ended').at(-1),
    frames: (text: string) => sink.ofType('mcp.frame').filter(({ body }) => body.includes(text)),
    log: () =>
      sink
        .ofType('server.log')
        .map(({ text }) => text)
        .join(''),
  };
}
