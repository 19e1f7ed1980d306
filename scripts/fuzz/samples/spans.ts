import type { JsonObject } from '../../../src/shared/json.ts';
import {
  answered,
  asked,
  chat,
  log,
  logsRequest,
  said,
  span,
  toolRun,
  tracesRequest,
} from '../../../src/shared/spans/testing/spans.ts';
import { ANSWER, ARGS, CALL, CHAT_TOOLS, json, QUESTION, RESULT, SCHEMA, TOOL } from './sample.ts';

const under = (prefix: string, fields: JsonObject) =>
  Object.fromEntries(Object.entries(fields).map(([key, value]) => [prefix + key, value]));

const INPUT = json({ messages: [QUESTION], tools: CHAT_TOOLS });
const GEMINI_CALL = { role: 'model', parts: [{ functionCall: { name: 'weather', args: ARGS } }] };

/** The attributes of a model call and of the tool call that it asks for, in each convention. */
export const CONVENTIONS: [model: JsonObject, tool: JsonObject][] = [
  [
    {
      ...chat(
        [said('user', 'Oslo?'), asked('c0', 'weather', ARGS), answered('c0', 'Rain')],
        asked('c1', 'weather', ARGS),
      ),
      ...under('gen_ai.', {
        'tool.definitions': json([TOOL]),
        'response.finish_reasons': ['tool_calls'],
        'request.temperature': 0.5,
        'usage.input_tokens': 10,
        'usage.output_tokens': 5,
      }),
    },
    toolRun('c1', 'weather', ARGS, 'Snow'),
  ],
  [
    {
      'openinference.span.kind': 'LLM',
      ...under('llm.', {
        model_name: 'small',
        invocation_parameters: json({ temperature: 0 }),
        'input_messages.0.message.role': 'user',
        'input_messages.0.message.contents.0.message_content.text': 'Oslo?',
        'output_messages.0.message.role': 'assistant',
        'tools.0.tool.json_schema': json(CHAT_TOOLS[0]),
        'token_count.prompt': 10,
        'token_count.completion': 5,
      }),
      ...under('llm.output_messages.0.message.tool_calls.0.tool_call.', {
        id: 'c1',
        'function.name': 'weather',
        'function.arguments': json(ARGS),
      }),
    },
    {
      'openinference.span.kind': 'TOOL',
      'tool.name': 'weather',
      'input.value': json(ARGS),
      'output.value': json({ type: 'tool', data: RESULT }),
    },
  ],
  [
    {
      'llm.request.type': 'chat',
      ...under('llm.request.functions.0.', { name: 'weather', parameters: json(SCHEMA) }),
      ...under('gen_ai.prompt.0.', QUESTION),
      ...under('gen_ai.completion.0.tool_calls.0.', { name: 'weather', arguments: json(ARGS) }),
    },
    under('traceloop.', {
      'span.kind': 'tool',
      'entity.name': 'weather',
      'entity.input': json({ args: [], kwargs: ARGS }),
      'entity.output': '"Snow"',
    }),
  ],
  [
    under('ai.', {
      operationId: 'ai.generateText.doGenerate',
      'prompt.messages': json([QUESTION]),
      'prompt.tools': [json({ name: 'weather', inputSchema: SCHEMA })],
      'response.toolCalls': json([{ toolCallId: 'c1', toolName: 'weather', input: json(ARGS) }]),
      'usage.promptTokens': 10,
    }),
    under('ai.', {
      operationId: 'ai.toolCall',
      ...under('toolCall.', { name: 'weather', id: 'c1', args: json(ARGS), result: '"Snow"' }),
    }),
  ],
  [
    under('langfuse.observation.', { type: 'generation', input: INPUT, output: json(CALL) }),
    under('langfuse.observation.', { type: 'tool', input: json(ARGS), output: 'Snow' }),
  ],
  [
    {
      'langsmith.span.kind': 'llm',
      inputs: INPUT,
      outputs: json({ choices: [{ message: CALL }] }),
    },
    { 'langsmith.span.kind': 'tool', inputs: json({ input: ARGS }), outputs: json(RESULT) },
  ],
  [
    under('mlflow.', { spanType: '"CHAT_MODEL"', spanInputs: INPUT, spanOutputs: json(CALL) }),
    under('mlflow.', { spanType: '"TOOL"', spanInputs: json(ARGS), spanOutputs: '"Snow"' }),
  ],
  [
    {
      'gen_ai.request.model': 'small',
      model_request_parameters: json({ function_tools: [TOOL] }),
      'gcp.vertex.agent.llm_request': json({
        contents: [{ role: 'user', parts: [{ text: 'Oslo?' }] }],
      }),
      'gcp.vertex.agent.llm_response': json({ content: GEMINI_CALL }),
    },
    { 'gen_ai.tool.name': 'weather', tool_arguments: json(ARGS), tool_response: 'Snow' },
  ],
];

const FAILED = {
  status: { code: 2, message: 'Lost' },
  events: [{ name: 'exception', timeUnixNano: '1760000000004000000', attributes: [] }],
};

export const TRACES_REQUESTS = CONVENTIONS.map(([model, tool], index) =>
  tracesRequest([
    span([1, 0], 'agent', [0, 9], { 'gen_ai.operation.name': 'invoke_agent' }),
    span([2, 1], 'chat', [1, 2], model),
    span([3, 1], 'weather', [3, 4], tool, index % 2 === 0 ? {} : FAILED),
  ]),
);

export const LOGS_REQUESTS = [
  logsRequest([log(2, 1, 'gen_ai.client.inference.operation.details', '', CONVENTIONS[0]?.[0])]),
  logsRequest([
    log(2, 1, 'gen_ai.user.message', QUESTION),
    log(2, 2, 'gen_ai.assistant.message', { tool_calls: CALL.tool_calls }),
    log(2, 3, 'gen_ai.tool.message', { id: 'c1', content: 'Snow' }),
    log(2, 4, 'gen_ai.choice', { index: 0, finish_reason: 'stop', message: ANSWER }),
  ]),
];
