import { listAt, decoded } from '../values.ts';
import { kindsBy, partOf, type Convention } from './convention.ts';

const PARAMS = ['temperature', 'top_p', 'max_tokens', 'seed', 'stop_sequences'].map((name) => ({
  name: name.replace('_sequences', ''),
  key: `gen_ai.request.${name}`,
}));

const usage = (...names: string[]) => names.map((name) => `gen_ai.usage.${name}`);

/** OpenTelemetry's own conventions. `gen-ai-events.ts` has the forms that put content in logs. */
export const genAi: Convention = {
  kindOf: kindsBy('gen_ai.operation.name', {
    chat: 'model',
    text_completion: 'model',
    generate_content: 'model',
    call_llm: 'model',
    execute_tool: 'tool',
    invoke_agent: 'agent',
    create_agent: 'span',
    invoke_workflow: 'span',
    agent_step: 'span',
    embeddings: 'span',
    retrieval: 'span',
    rerank: 'span',
  }),
  facts: {
    model: ['gen_ai.request.model', 'gen_ai.response.model'],
    system: ['gen_ai.system_instructions'],
    input: ['gen_ai.input.messages', 'gen_ai.prompt'],
    output: ['gen_ai.output.messages', 'gen_ai.completion'],
    tools: ['gen_ai.tool.definitions'],
    params: [
      {
        read(attributes) {
          const given = PARAMS.filter(({ key }) => attributes.has(key));
          return Object.fromEntries(given.map(({ name, key }) => [name, attributes.get(key)]));
        },
      },
    ],
    finishReason: [partOf('gen_ai.response.finish_reasons', (all) => listAt(decoded(all))[0])],
    inputTokens: usage('input_tokens', 'prompt_tokens'),
    outputTokens: usage('output_tokens', 'completion_tokens'),
    cachedTokens: usage('cache_read.input_tokens', 'cache_read_input_tokens'),
    reasoningTokens: usage('reasoning.output_tokens', 'reasoning_tokens'),
    agentName: ['gen_ai.agent.name'],
    toolName: ['gen_ai.tool.name'],
    callId: ['gen_ai.tool.call.id'],
    arguments: ['gen_ai.tool.call.arguments'],
    result: ['gen_ai.tool.call.result'],
  },
};
