import type { JsonObject } from '../../json.ts';
import { decoded } from '../values.ts';
import { kindsBy, type Convention } from './convention.ts';
import { flattened, itemsOf } from './flattened.ts';
import { partsOrText } from './gen-ai-events.ts';

const entityKind = kindsBy('traceloop.span.kind', {
  tool: 'tool',
  agent: 'agent',
  workflow: 'span',
  task: 'span',
});
const requestKind = kindsBy('llm.request.type', {
  chat: 'model',
  completion: 'model',
  embedding: 'span',
  rerank: 'span',
});

function chatMessage(message: JsonObject, usualRole: string): JsonObject {
  const { role = usualRole, content = message.user, tool_call_id, function_call } = message;
  const calls = function_call ? [{ function: function_call }] : itemsOf(message.tool_calls);
  return {
    role: role === 'unknown' ? usualRole : role,
    content: role === 'tool' ? content : partsOrText(content),
    tool_calls: calls.map((call) => ({ id: call.id, function: call.function ?? call })),
    tool_call_id,
  };
}

/** Traceloop's names before it took up the GenAI ones. */
export const openLlmetry: Convention = {
  kindOf: (attributes) => requestKind(attributes) ?? entityKind(attributes),
  facts: {
    input: [flattened('gen_ai.prompt', (message) => chatMessage(message, 'user'))],
    output: [flattened('gen_ai.completion', (message) => chatMessage(message, 'assistant'))],
    tools: [
      flattened('llm.request.functions', ({ name, description, ...schema }) => ({
        name,
        description,
        parameters: decoded(schema.parameters ?? schema.arguments ?? schema.input_schema),
      })),
    ],
    finishReason: ['gen_ai.completion.0.finish_reason'],
    agentName: ['traceloop.entity.name'],
    toolName: ['traceloop.entity.name'],
    arguments: ['traceloop.entity.input'],
    result: ['traceloop.entity.output'],
  },
};
