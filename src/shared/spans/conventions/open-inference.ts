import type { JsonObject } from '../../json.ts';
import { objectOr } from '../../wire/values.ts';
import { decoded } from '../values.ts';
import { kindsBy, partOf, type Convention } from './convention.ts';
import { flattened, itemsOf } from './flattened.ts';

const declaredKind = kindsBy('openinference.span.kind', {
  llm: 'model',
  tool: 'tool',
  agent: 'agent',
  chain: 'span',
  embedding: 'span',
  retriever: 'span',
  reranker: 'span',
  guardrail: 'span',
  evaluator: 'span',
  prompt: 'span',
});

function partOfContent({ message_content: content }: JsonObject): JsonObject[] {
  const { type = 'text', text, image, ...rest } = objectOr(content);
  // The call is among the message's `tool_calls` too.
  if (type === 'tool_use' || content === undefined) return [];
  if (type === 'image') return [{ type: 'image_url', image_url: objectOr(image).image }];
  return [{ type, text, ...rest }];
}

function chatMessage({ message }: JsonObject): JsonObject {
  const { contents, tool_calls: calls, ...fields } = objectOr(message);
  const { function_call_name: name, function_call_arguments_json: written } = fields;
  const parts = itemsOf(contents).flatMap(partOfContent);
  const legacyCall = name === undefined ? [] : [{ function: { name, arguments: written } }];
  return {
    role: fields.role,
    content: parts.length > 0 ? parts : fields.content,
    tool_calls: calls ? itemsOf(calls).map((call) => call.tool_call) : legacyCall,
    tool_call_id: fields.tool_call_id,
  };
}

export const openInference: Convention = {
  kindOf(attributes, spanName) {
    const kind = declaredKind(attributes);
    if (kind !== 'agent') return kind;
    // The LangChain instrumentor takes any node with "agent" in its name for one.
    const node = objectOr(decoded(attributes.get('metadata'))).langgraph_node;
    return node === spanName ? 'span' : kind;
  },
  facts: {
    model: ['llm.model_name'],
    input: [flattened('llm.input_messages', chatMessage), 'input.value', 'llm.prompts'],
    output: [flattened('llm.output_messages', chatMessage), 'output.value'],
    tools: [
      flattened('llm.tools', ({ tool }) => objectOr(tool).json_schema),
      partOf('llm.invocation_parameters', (params) => objectOr(decoded(params)).tools),
    ],
    params: ['llm.invocation_parameters'],
    finishReason: ['llm.finish_reason'],
    inputTokens: ['llm.token_count.prompt'],
    outputTokens: ['llm.token_count.completion'],
    cachedTokens: ['llm.token_count.prompt_details.cache_read'],
    reasoningTokens: ['llm.token_count.completion_details.reasoning'],
    agentName: ['agent.name', 'graph.node.id'],
    toolName: ['tool.name'],
    callId: ['tool.id', 'tool_call.id'],
    arguments: ['input.value'],
    result: ['output.value'],
  },
};
