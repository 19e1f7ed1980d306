import { hash } from 'node:crypto';
import type { JsonObject } from '../src/shared/json.ts';
import { span } from '../src/shared/spans/testing/spans.ts';
import { seededProse, type Prose } from './words.ts';

const LENGTHS = { system: 1500, user: 200, assistant: 200, query: 40, result: 1000 };
const TOOL_COUNT = 10;
const TURN_MS = 10;
const ROOT = 1;
const KIND = 'openinference.span.kind';

interface ToolCall {
  id: string;
  type: 'function';
  function: { name: string; arguments: string };
}

interface ChatMessage {
  role: string;
  content: string;
  tool_call_id?: string;
  tool_calls?: ToolCall[];
}

const toolName = (index: number) => `tool_${index % TOOL_COUNT}`;
const agentProse = seededProse(1);
const SYSTEM: ChatMessage = { role: 'system', content: agentProse(LENGTHS.system) };
const TOOLS = Array.from({ length: TOOL_COUNT }, (_, index) => ({
  type: 'function',
  function: {
    name: toolName(index),
    description: agentProse(200),
    parameters: {
      type: 'object',
      properties: {
        query: { type: 'string', description: agentProse(80) },
        source: { type: 'string', description: agentProse(80) },
        limit: { type: 'integer', description: agentProse(80) },
      },
      required: ['query'],
    },
  },
}));

function flatten(value: unknown, name: string, into: JsonObject): void {
  if (typeof value !== 'object' || value === null) into[name] = value;
  else for (const [key, item] of Object.entries(value)) flatten(item, `${name}.${key}`, into);
}

const wrapped = ({ tool_calls: calls = [], ...fields }: ChatMessage) => ({
  message: { ...fields, tool_calls: calls.map((call) => ({ tool_call: call })) },
});

/** The history and the tools are there twice, as OpenInference's instrumentors record them. */
function modelAttributes(history: readonly ChatMessage[], reply: ChatMessage): JsonObject {
  const attributes = {
    [KIND]: 'LLM',
    'input.value': JSON.stringify({ messages: history, tools: TOOLS }),
    'output.value': JSON.stringify(reply),
  };
  const llm = {
    model_name: 'bench-model',
    token_count: { prompt: 1000 + 150 * history.length, completion: 60 },
    input_messages: history.map(wrapped),
    output_messages: [wrapped(reply)],
    tools: TOOLS.map((tool) => ({ tool: { json_schema: JSON.stringify(tool) } })),
  };
  flatten(llm, 'llm', attributes);
  return attributes;
}

const argumentsOf = (prose: Prose, length = 20) => JSON.stringify({ query: prose(length) });

const toolAttributes = (name: string, input: string, output: string) => ({
  [KIND]: 'TOOL',
  'tool.name': name,
  'input.value': input,
  'output.value': output,
});

/** A tool span's name and result. */
export function toolRunOf(candidate: JsonObject): [name: string, result: string] | undefined {
  const attributes = candidate.attributes as { key: string; value: { stringValue?: string } }[];
  const text = (name: string) => attributes.find(({ key }) => key === name)?.value.stringValue;
  const name = text('tool.name');
  return name === undefined ? undefined : [name, text('output.value') ?? ''];
}

export const otlpTraceId = (number: number) => (number + 1).toString(16).padStart(32, '0');

/** Span ids look random, as real ones do, and no two traces share one. */
function spansOf(trace: number): typeof span {
  const spanId = (id: number) => hash('sha1', `${trace} ${id}`).slice(0, 16);
  return ([id, parent], name, times, attributes) =>
    span([id, parent], name, times, attributes, {
      traceId: otlpTraceId(trace),
      spanId: spanId(id),
      ...(parent > 0 && { parentSpanId: spanId(parent) }),
    });
}

/** One run's spans, in the order that they end. `planted` starts its first tool result. */
export function* agentSpans(number: number, turns: number, planted = ''): Generator<JsonObject> {
  const [prose, spanOf] = [seededProse(2, number), spansOf(number)];
  const history: ChatMessage[] = [SYSTEM, { role: 'user', content: prose(LENGTHS.user) }];
  for (let turn = 0; turn < turns; turn++) {
    const [id, at, name] = [2 + 2 * turn, turn * TURN_MS, toolName(turn)];
    const call: ToolCall = {
      id: `call_${number}_${turn}`,
      type: 'function',
      function: { name, arguments: argumentsOf(prose, LENGTHS.query) },
    };
    const isLast = turn === turns - 1;
    const reply: ChatMessage = { role: 'assistant', content: prose(LENGTHS.assistant) };
    if (!isLast) reply.tool_calls = [call];
    yield spanOf([id, ROOT], 'llm.chat', [at, at + 4], modelAttributes(history, reply));
    if (isLast) break;

    const result = (turn === 0 && planted ? `${planted} ` : '') + prose(LENGTHS.result);
    const attributes = toolAttributes(name, call.function.arguments, result);
    yield spanOf([id + 1, ROOT], name, [at + 5, at + 8], attributes);
    history.push(reply, { role: 'tool', tool_call_id: call.id, content: result });
  }
  yield spanOf([ROOT, 0], 'agent', [0, turns * TURN_MS], { [KIND]: 'AGENT' });
}

/** One trace of small spans under a root, every other one a tool's. */
export function* smallSpans(count: number): Generator<JsonObject> {
  const [prose, spanOf] = [seededProse(3), spansOf(0)];
  for (let index = 1; index < count; index++) {
    const [name, input, output] = [`step_${index % 20}`, argumentsOf(prose), prose(30)];
    const attributes =
      index % 2 === 0
        ? toolAttributes(name, input, output)
        : { [KIND]: 'CHAIN', 'input.value': input, 'output.value': output };
    yield spanOf([ROOT + index, ROOT], name, [index, index + 0.5], attributes);
  }
  yield spanOf([ROOT, 0], 'job', [0, count], { [KIND]: 'CHAIN' });
}
