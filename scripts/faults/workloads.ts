import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { installPath } from '../../src/main/install-paths.ts';
import { startScriptedModel } from '../../src/main/models/testing/scripted-model.ts';
import type { JsonObject } from '../../src/shared/json.ts';
import { span, toolRun } from '../../src/shared/spans/testing/spans.ts';
import { words } from '../../src/shared/trace/testing/events.ts';

export const SAMPLE = installPath('resources', 'samples', 'umbrella-tools.loopscope');
export const EXAMPLE_AGENT = installPath('resources', 'examples', 'weather.agent.json');
export const REQUESTS_PER_BATCH = 3;
export const TRACES_PER_BATCH = 4;
const TOOLS_PER_REQUEST = 5;
export const TOOLS_PER_TRACE = REQUESTS_PER_BATCH * TOOLS_PER_REQUEST;

/** It calls a tool this many times and then answers. With no server, each call is refused. */
export async function startAgent(folder: string, calls: number, mcpServers = {}) {
  const model = await startScriptedModel(({ body }, index) => {
    const text = words(index, 150);
    if (body.messages.filter(({ role }) => role === 'tool').length >= calls) return text;
    return { text, calls: [{ name: 'get_weather', arguments: { city: 'Tokyo' } }] };
  });
  const path = join(folder, 'agent.json');
  const agent = { model: model.settings, mcpServers, maxSteps: 1000 };
  writeFileSync(path, JSON.stringify(agent));
  return { ...model, path };
}

export function conversation(seed: number, turns: number): string {
  const messages = Array.from({ length: turns }, (_, turn) => ({
    role: turn % 2 === 0 ? 'user' : 'assistant',
    content: words(seed * 1000 + turn, 20),
  }));
  return `${JSON.stringify({ messages })}\n`;
}

/** JSON lines. Every eighth conversation is long enough to take several transactions. */
export function conversations(seed: number, count: number): string {
  const line = (at: number) => conversation(seed * 100 + at, at % 8 === 3 ? 300 : 4);
  return Array.from({ length: count }, (_, at) => line(at)).join('');
}

export interface SpanRequest {
  spans: JsonObject[];
  /** A tool's result for each span but a root, with the trace that must have it. */
  results: { traceId: string; text: string }[];
}

/** Each request of a batch adds to the same traces, and the last one brings their roots. */
export function spanRequest(number: number): SpanRequest {
  const [batch, part] = [Math.floor(number / REQUESTS_PER_BATCH), number % REQUESTS_PER_BATCH];
  const request: SpanRequest = { spans: [], results: [] };
  for (let trace = 1; trace <= TRACES_PER_BATCH; trace++) {
    const traceId = (batch * TRACES_PER_BATCH + trace).toString(16).padStart(32, '0');
    for (let tool = 0; tool < TOOLS_PER_REQUEST; tool++) {
      const id = 2 + part * TOOLS_PER_REQUEST + tool;
      const text = words(number * 1000 + trace * 100 + id, 60);
      const attributes = toolRun(`call-${id}`, 'look_up', { id }, text);
      request.spans.push(span([id, 1], 'look_up', [id, id + 1], attributes, { traceId }));
      request.results.push({ traceId, text });
    }
    if (part === REQUESTS_PER_BATCH - 1) {
      request.spans.push(span([1, 0], 'job', [0, 100], {}, { traceId }));
    }
  }
  return request;
}
