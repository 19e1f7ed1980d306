import { expect, test } from 'vitest';
import { importFirst } from '../testing/digest.ts';
import { jsonLines } from '../testing/import-text.ts';

const ask = { role: 'user', content: 'Wet in Oslo?' };
const answer = { role: 'assistant', content: 'Yes.' };
const oslo = { city: 'Oslo' };
const called = { name: 'weather', arguments: JSON.stringify(oslo) };
const schema = { type: 'object', properties: { city: { type: 'string' } }, required: ['city'] };
const tools = [{ type: 'function', function: { name: 'weather', parameters: schema } }];
const chatCall = { role: 'assistant', content: null, tool_calls: [{ id: 'c', function: called }] };
const chat = [ask, chatCall, { role: 'tool', tool_call_id: 'c', content: 'Rain' }, answer];
const langchain = [
  { type: 'human', content: ask.content },
  { type: 'ai', content: '', tool_calls: [{ id: 'c', name: 'weather', args: oslo }] },
  { type: 'tool', content: 'Rain', tool_call_id: 'c' },
  { type: 'ai', content: 'Yes.' },
];
const sse = (...events: unknown[]) => events.map((e) => `data: ${JSON.stringify(e)}\n\n`).join('');

test.each<[string, unknown]>([
  ['a bare list', chat],
  [
    'roles of its own',
    chat.map((message, at) => ({ ...message, role: ['User', 'bot', 'env', ' assistant '][at] })),
  ],
  ['a message a line', jsonLines(...chat)],
  ['another key, beside a list that is none', { actions: [{ name: 'x' }], transcript: chat }],
  ['a list in a string', { messages: JSON.stringify(chat), tools: JSON.stringify(tools) }],
  ['a batch line', { custom_id: '1', url: '/v1/chat/completions', body: { messages: chat } }],
  [
    'a reply beside it',
    { messages: chat.slice(0, 3), response: { choices: [{ message: answer }] } },
  ],
  [
    'legacy functions',
    [
      ask,
      { role: 'assistant', function_call: called },
      { role: 'function', content: 'Rain' },
      answer,
    ],
  ],
  [
    'Responses',
    {
      input: [
        ask,
        { type: 'function_call', call_id: 'c', ...called },
        { type: 'function_call_output', call_id: 'c', output: 'Rain' },
      ],
      output: [
        { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'Yes.' }] },
      ],
    },
  ],
  [
    'Anthropic',
    [
      ask,
      { role: 'assistant', content: [{ type: 'tool_use', id: 'c', name: 'weather', input: oslo }] },
      { role: 'user', content: [{ type: 'tool_result', tool_use_id: 'c', content: 'Rain' }] },
      answer,
    ],
  ],
  ['a prompt and its completion', { completion: chat.slice(1), prompt: [ask] }],
  [
    'a preference pair',
    {
      input: { messages: chat.slice(0, 3) },
      preferred_output: [answer],
      non_preferred_output: [chatCall],
    },
  ],
  [
    'a request and its reply as input and output',
    { input: { messages: chat.slice(0, 3) }, output: { choices: [{ message: answer }] } },
  ],
  [
    'the Agents SDK for JavaScript',
    [
      ask,
      { type: 'function_call', callId: 'c', ...called },
      { type: 'function_call_result', callId: 'c', output: { type: 'text', text: 'Rain' } },
      answer,
    ],
  ],
  ...[
    {
      type: 'tool-weather',
      toolCallId: 'c',
      state: 'output-available',
      input: oslo,
      output: 'Rain',
    },
    {
      type: 'tool-invocation',
      toolInvocation: {
        toolName: 'weather',
        toolCallId: 'c',
        state: 'result',
        args: oslo,
        result: 'Rain',
      },
    },
  ].map((use): [string, unknown] => [
    `AI SDK UI messages with ${use.type}`,
    [
      { role: 'user', parts: [{ type: 'text', text: ask.content }] },
      {
        role: 'assistant',
        parts: [
          { type: 'step-start' },
          use,
          { type: 'step-start' },
          { type: 'text', text: 'Yes.' },
        ],
      },
    ],
  ]),
  [
    'ReAct with its labels in bold',
    `**Question:** Wet in Oslo?\n**Action:** weather\n**Action Input:** ${called.arguments}\n**Observation:** Rain\n**Final Answer:** Yes.\n`,
  ],
  ['a LangGraph state', { values: { messages: langchain } }],
  ['messages_to_dict', langchain.map((data) => ({ type: data.type, data }))],
  ['LangChain constructors', langchain.map((kwargs) => ({ lc: 1, type: 'constructor', kwargs }))],
  [
    'Gemini',
    {
      contents: [
        { role: 'user', parts: [{ text: ask.content }] },
        { role: 'model', parts: [{ functionCall: { name: 'weather', args: oslo } }] },
        { role: 'user', parts: [{ functionResponse: { name: 'weather', response: 'Rain' } }] },
        { role: 'model', parts: [{ text: 'Yes.' }] },
      ],
    },
  ],
  [
    'exchanges that go on from one another',
    jsonLines(
      { request: { messages: [ask] }, response: { choices: [{ message: chatCall }] } },
      {
        request: { messages: chat.slice(0, 3) },
        status: 200,
        response_body_text: sse(
          { choices: [{ delta: { content: 'Ye' } }] },
          { choices: [{ delta: { content: 's.' }, finish_reason: 'stop' }] },
        ),
      },
    ),
  ],
])('%s', (_name, content) => {
  expect(importFirst(content)).toMatchObject({
    count: 1,
    problems: [],
    title: 'Wet in Oslo?',
    modelCalls: 2,
    calls: [['weather', oslo, 'Rain', 'ok']],
    answer: 'Yes.',
    codes: [],
    tokens: null,
  });
});

test('a reused id is a new call, and the tools that were offered check it', () => {
  const wrong = {
    ...chatCall,
    tool_calls: [{ id: 'c', function: { ...called, arguments: '{}' } }],
  };
  const refusal = { role: 'tool', tool_call_ids: ['c'], content: 'No city' };
  const trace = importFirst({
    model: 'm',
    tools,
    reward: 0,
    messages: chat.toSpliced(1, 0, wrong, refusal),
  });
  expect(trace).toMatchObject({
    model: 'm',
    offered: ['weather'],
    codes: ['error invalid-arguments'],
  });
  expect(trace.toolCalls.map(({ result }) => result)).toEqual(['No city', 'Rain']);
  expect(trace.events).toContainEqual(expect.objectContaining({ attributes: { reward: 0 } }));
});

test('a file that stops at a call blames no agent, and a bare request keeps its tools', () => {
  expect(importFirst([ask, chatCall]).codes).toEqual(['info call-without-result']);
  expect(importFirst([ask, chatCall, ask, answer]).codes).toEqual(['error call-without-result']);
  expect(importFirst({ messages: [ask], tools })).toMatchObject({
    offered: ['weather'],
    codes: [],
  });
});

test('a call that the provider ran need not be among the tools of the request', () => {
  const hosted = { type: 'mcp_call', id: 'h', name: 'ask', arguments: '{}', output: 'Rain' };
  const reply = { type: 'message', ...answer };
  expect(importFirst({ tools, input: [ask], output: [hosted, reply] })).toMatchObject({
    calls: [['ask', {}, 'Rain', 'ok']],
    codes: [],
  });
});

test('LangChain keeps its model, usage and failures', () => {
  const usage = { input_tokens: 7, output_tokens: 2 };
  const reply = { ...langchain[1], usage_metadata: usage, response_metadata: { model_name: 'm' } };
  const trace = importFirst([langchain[0], reply, { ...langchain[2], status: 'error' }]);
  expect(trace).toMatchObject({ model: 'm', tokens: 9, codes: ['error tool-error'] });
});

test('an exchange keeps its failure, and neither its headers nor its query', () => {
  const trace = importFirst({
    request: {
      url: 'https://example.com/v1/chat/completions?key=sk-one',
      headers: { authorization: 'sk-two' },
      body: JSON.stringify({ messages: [ask] }),
    },
    response: { status_code: 429, body: { error: { message: 'Slow down' } } },
  });
  expect(trace.findings).toMatchObject([{ message: expect.stringMatching(/429.*Slow down/) }]);
  expect(JSON.stringify(trace.events)).not.toMatch(/sk-(one|two)/);
});

test('arguments that are nested without end stay text, and their trace is kept', () => {
  const deep = `${'{"a":'.repeat(50_000)}1${'}'.repeat(50_000)}`;
  const call = { id: 'c', function: { name: 'dig', arguments: deep } };
  expect(importFirst([{ role: 'assistant', tool_calls: [call] }])).toMatchObject({
    problems: [],
    toolCalls: [{ name: 'dig', arguments: null, argumentsText: deep }],
  });
});
