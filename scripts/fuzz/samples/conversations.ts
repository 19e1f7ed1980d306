import { WIRE_APIS } from '../../../src/shared/wire/wire.ts';
import { BODIES } from './replies.ts';
import {
  ANSWER,
  ARGS,
  asDocument,
  asLines,
  asText,
  CALL,
  CHAT_TOOLS,
  json,
  QUESTION,
  RESULT,
  SCHEMA,
  timeAt,
  TOOL,
  USAGE,
} from './sample.ts';

const text = (words: string) => ({ type: 'text', text: words });
const USE = { type: 'tool_use', id: 'c1', name: 'weather', input: ARGS };
const USE_RESULT = {
  type: 'tool_result',
  tool_use_id: 'c1',
  content: [text('Snow')],
  is_error: true,
};
const IMAGE = { type: 'image_url', image_url: { url: 'data:image/png;base64,AAAA' } };
const COUNTS = { input_tokens: 10, output_tokens: 5 };

const ITEMS = [
  { type: 'message', role: 'user', content: [{ type: 'input_text', text: 'Oslo?' }] },
  { type: 'reasoning', summary: [{ type: 'summary_text', text: 'Hm.' }] },
  { type: 'function_call', call_id: 'c1', name: 'weather', arguments: json(ARGS) },
  { type: 'function_call_output', call_id: 'c1', output: 'Snow' },
  { type: 'web_search_call', id: 'w1', status: 'completed', action: { query: 'Oslo' } },
  { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'It snows.' }] },
];

const LANGCHAIN = [
  { lc: 1, type: 'constructor', id: ['langchain', 'HumanMessage'], kwargs: { content: 'Oslo?' } },
  {
    type: 'ai',
    content: '',
    tool_calls: [{ id: 'c1', name: 'weather', args: ARGS }],
    usage_metadata: COUNTS,
  },
  { type: 'tool', data: { content: 'Snow', tool_call_id: 'c1', status: 'error' } },
  { type: 'ai', content: [text('It snows.')], response_metadata: { finish_reason: 'stop' } },
];

const REQUESTS = {
  chat: {
    model: 'small',
    temperature: 0,
    tools: CHAT_TOOLS,
    messages: [{ role: 'user', content: [text('Oslo?'), IMAGE] }, CALL, RESULT],
  },
  responses: {
    model: 'small',
    instructions: 'Be brief.',
    tools: [{ type: 'function', ...TOOL }],
    input: ITEMS,
  },
  anthropic: {
    model: 'small',
    system: [text('Be brief.')],
    tools: [{ name: 'weather', input_schema: SCHEMA }],
    messages: [
      QUESTION,
      { role: 'assistant', content: [{ type: 'thinking', thinking: 'Hm.', signature: 's' }, USE] },
      { role: 'user', content: [USE_RESULT] },
    ],
  },
};

const PATHS = { chat: 'chat/completions', responses: 'responses', anthropic: 'messages' };
const ACT = 'I will look.\nAction: weather\nAction Input: Oslo';
const TRANSCRIPT = `Question: Oslo?\nThought: ${ACT}\nObservation: Snow\nThought: So.\nFinal Answer: Yes.`;
const REACT_PROMPT = `You have these tools:\n\nweather: Tells the weather.\n\nQuestion: the question\nAction: one of [weather]\nAction Input: its input\nObservation: its result\nFinal Answer: the answer\n\nBegin!\n\n`;
const coloured = (colour: number, words: string) =>
  `\u001B[${colour};1m\u001B[1;3m${words}\u001B[0m`;
const chain = (action: string) =>
  `> Entering new AgentExecutor chain...\n${coloured(32, action)}${coloured(36, 'Snow')}${coloured(32, 'Final Answer: Yes.')}\n\n> Finished chain.\n{'input': 'Oslo?', 'output': 'Yes.'}`;

export const CONVERSATION_FILES = [
  ...Object.values(REQUESTS).map(asDocument),
  ...WIRE_APIS.map((api) =>
    asDocument({
      url: `http://127.0.0.1/v1/${PATHS[api]}`,
      timestamp: timeAt(0),
      request: { body: json(REQUESTS[api]) },
      response: { status: 200, body: BODIES[api][1] },
    }),
  ),
  asLines([QUESTION, CALL, RESULT, { ...ANSWER, usage: USAGE, timestamp: 1.7e9 }]),
  asDocument({ prompt: [QUESTION], chosen: [CALL], tools: json(CHAT_TOOLS), reward: 1 }),
  asDocument([
    { role: 'user', content: `${REACT_PROMPT}Question: Oslo?\nThought:` },
    { role: 'assistant', content: ACT },
  ]),
  asDocument({ messages: LANGCHAIN }),
  asLines(
    LANGCHAIN.slice(1).map((message, index) => ({ [`node${index % 2}`]: { messages: [message] } })),
  ),
  asDocument({
    tools: [{ functionDeclarations: [TOOL] }],
    contents: [
      { role: 'user', parts: [{ text: 'Oslo?' }] },
      { role: 'model', parts: [{ functionCall: { name: 'weather', args: ARGS } }] },
      {
        role: 'user',
        parts: [{ functionResponse: { name: 'weather', response: { sky: 'Snow' } } }],
      },
    ],
  }),
  asDocument([
    {
      role: 'assistant',
      content: [{ toolUse: { toolUseId: 'c1', name: 'weather', input: ARGS } }],
    },
    { role: 'user', content: [{ toolResult: { toolUseId: 'c1', content: [{ text: 'Snow' }] } }] },
  ]),
  asDocument([
    { role: 'user', parts: [text('Oslo?')] },
    {
      role: 'assistant',
      parts: [
        {
          type: 'tool-weather',
          toolCallId: 'c1',
          state: 'output-available',
          input: ARGS,
          output: 1,
        },
        { type: 'step-start' },
        text('It snows.'),
      ],
    },
  ]),
  asLines(
    [
      { type: 'summary', summary: 'Weather', leafUuid: '6' },
      { type: 'user', message: { content: '<command-name>/sky</command-name>' } },
      { type: 'assistant', message: { id: 'a', model: 'small', content: [USE], usage: COUNTS } },
      { type: 'user', message: QUESTION, isSidechain: true, parentUuid: null },
      { type: 'user', message: { content: [USE_RESULT] }, parentUuid: '2' },
      { type: 'system', subtype: 'compact_boundary' },
      {
        type: 'assistant',
        message: { id: 'b', content: [text('Yes.')] },
        isApiErrorMessage: false,
      },
    ].map((line, at) => ({
      sessionId: 's',
      uuid: `${at}`,
      parentUuid: `${at - 1}`,
      timestamp: timeAt(at),
      ...line,
    })),
  ),
  asLines(
    [
      { type: 'session_meta', payload: { id: 's', base_instructions: { text: 'Be brief.' } } },
      { type: 'turn_context', payload: { model: 'small' } },
      ...ITEMS.map((payload) => ({ type: 'response_item', payload })),
      { type: 'event_msg', payload: { type: 'token_count', info: { last_token_usage: COUNTS } } },
      { type: 'compacted', payload: { message: 'So far' } },
    ].map((line, at) => ({ timestamp: timeAt(at), ...line })),
  ),
  asDocument({
    schema_version: 'ATIF-v1.7',
    agent: { name: 'boss', model_name: 'small', tool_definitions: CHAT_TOOLS },
    steps: [
      { source: 'user', message: 'Oslo?', timestamp: timeAt(0) },
      {
        source: 'agent',
        metrics: USAGE,
        tool_calls: [{ tool_call_id: 'c1', function_name: 'weather', arguments: ARGS }],
        observation: {
          results: [
            {
              source_call_id: 'c1',
              content: 'Snow',
              subagent_trajectory_ref: [{ trajectory_id: 'aide' }],
            },
          ],
        },
      },
    ],
    subagent_trajectories: [{ trajectory_id: 'aide', steps: [{ source: 'agent', message: 'Hi' }] }],
  }),
  asText(REACT_PROMPT + TRANSCRIPT),
  asText(chain(ACT)),
  asText(chain("\nInvoking: `weather` with `{'city': 'Oslo'}`\n\n")),
];

export const CASE_FILES = [
  asText(
    'My cases\nPrompt;Expected tool;Arguments\nOslo?;weather;"{""city"": ""Oslo""}"\nHi;none;',
  ),
  asLines([
    { prompt: 'Oslo?', expect: 'weather', arguments: ARGS, tools: [TOOL] },
    { messages: [QUESTION, CALL, RESULT], system: 'Be brief.', expected: CALL.tool_calls },
  ]),
  asDocument({ cases: [{ id: 'a', prompt: 'Hi', expect: null }] }),
];
