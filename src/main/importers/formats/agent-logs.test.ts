import { expect, test } from 'vitest';
import { importFirst } from '../testing/digest.ts';
import { jsonLines, openImports } from '../testing/import-text.ts';

const second = (count: number) => new Date(Date.UTC(2025, 0, 1, 0, 0, count)).toISOString();

/** Line n has the id `n` and the time n, and follows line n - 1 unless it says otherwise. */
const claudeLines = (...lines: object[]) =>
  lines.map((line, at) => ({
    sessionId: 's',
    uuid: `${at}`,
    parentUuid: at ? `${at - 1}` : null,
    timestamp: second(at),
    ...line,
  }));
const user = (content: unknown, more = {}) => ({ type: 'user', message: { content }, ...more });
const reply = (id: string, block: object, more = {}) => ({
  type: 'assistant',
  message: { id, model: 'claude', content: [block], usage: { input_tokens: 10, output_tokens: 1 } },
  ...more,
});
const text = (words: string) => ({ type: 'text', text: words });
const use = (id: string, name: string, input = {}) => ({ type: 'tool_use', id, name, input });
const result = (id: string, content: string) => [{ type: 'tool_result', tool_use_id: id, content }];

test('Claude Code: one reply over several lines, with a sidechain inside its call', () => {
  const side = { isSidechain: true };
  const trace = importFirst(
    jsonLines(
      { type: 'summary', summary: 'Of another file', leafUuid: 'x' },
      { type: 'summary', summary: 'Counting files', leafUuid: '9' },
      ...claudeLines(
        user('<command-name>/count</command-name><command-args>src</command-args>'),
        user('Count the files.', { isMeta: true }),
        reply('a', text('Asking.')),
        reply('a', use('t', 'Task', { description: 'Counter', prompt: 'Count' })),
        user('Count', { ...side, parentUuid: null }),
        reply('b', use('g', 'Glob'), side),
        user(result('g', 'a.ts'), side),
        reply('c', text('One.'), side),
        user(result('t', 'One.'), { parentUuid: '3' }),
        reply('d', text('One file.')),
      ),
      { type: 'a-newer-kind', sessionId: 's' },
    ),
  );
  expect(trace).toMatchObject({
    title: 'Counting files',
    problems: [],
    codes: [],
    modelCalls: 4,
    tokens: 44,
    durationMs: 9000,
    answer: 'One file.',
    prompts: ['/count src', 'Count'],
    toolCalls: [{ name: 'Task', result: 'One.' }, { name: 'Glob' }],
  });
  const named = (name: string) => trace.steps.find((step) => step.name === name);
  expect(named('Counter')).toMatchObject({ role: 'agent', group: named('Task')?.id });
  expect(named('Glob')?.group).toBe(named('Counter')?.id);
  expect(trace.lastContext?.slice(1)).toEqual(['Count the files.', 'Asking.', 'One.']);
});

test('Claude Code: a line whose type is no text is passed over', () => {
  const odd = { sessionId: 's', uuid: 'odd', parentUuid: null, type: { toString: 1, valueOf: 1 } };
  const { problems } = openImports().add(
    jsonLines(...claudeLines(user('A'), reply('a', text('1'))), odd),
  );
  expect(problems).toEqual([]);
});

test('Claude Code: rewinds, compactions, API errors and several sessions', () => {
  const opening = [user('A'), reply('a', text('1')), user('B'), reply('b', text('2'))];
  const after = (...lines: object[]) =>
    importFirst(jsonLines(...claudeLines(...opening, ...lines)));
  const answer = reply('c', text('3'));
  expect(after(user('C', { parentUuid: '1' }), answer).lastContext).toEqual(['A', '1', 'C']);
  const boundary = { type: 'system', subtype: 'compact_boundary' };
  expect(after(boundary, user('So far', { isCompactSummary: true }), answer)).toMatchObject({
    lastContext: ['So far'],
    prompts: ['A', 'B'],
  });
  const failure = reply('e', text('API Error: 529'), { isApiErrorMessage: true });
  expect(after(user('C'), failure)).toMatchObject({
    status: 'error',
    codes: ['error model-error'],
  });
  expect(after(user('Resumed', { sessionId: 't' })).count).toBe(1);
  expect(after(user('New', { sessionId: 't', parentUuid: null })).count).toBe(2);
});

test('Codex: events are not counted again, but tell usage and failure', () => {
  const item = (payload: object) => ({ type: 'response_item', payload });
  const event = (payload: object) => ({ type: 'event_msg', payload });
  const said = (role: string, content: string) => item({ type: 'message', role, content });
  const count = event({
    type: 'token_count',
    info: { last_token_usage: { input_tokens: 10, output_tokens: 2 } },
  });
  const lines = [
    { type: 'session_meta', payload: { id: 's', base_instructions: { text: 'Be Codex.' } } },
    said('user', '<environment_context>zsh</environment_context>'),
    { type: 'turn_context', payload: { model: 'gpt' } },
    said('user', 'Patch it'),
    event({ type: 'user_message', message: 'Patch it' }),
    item({ type: 'reasoning', summary: [] }),
    item({ type: 'custom_tool_call', call_id: 'p', name: 'apply_patch', input: '*** Begin' }),
    count,
    event({ type: 'patch_apply_end', call_id: 'p', success: false }),
    item({ type: 'custom_tool_call_output', call_id: 'p', output: 'No such file' }),
    count,
    event({ type: 'agent_message', message: 'It failed.' }),
    said('assistant', 'It failed.'),
    { type: 'a_newer_kind', payload: {} },
  ];
  const trace = importFirst(
    jsonLines(...lines.map((line, at) => ({ timestamp: second(at), ...line }))),
  );
  expect(trace).toMatchObject({
    problems: [],
    prompts: ['Patch it'],
    model: 'gpt',
    modelCalls: 2,
    tokens: 12,
    calls: [['apply_patch', { input: '*** Begin' }, 'No such file', 'error']],
    codes: ['error tool-error'],
    answer: 'It failed.',
  });
  expect(trace.lastContext).toHaveLength(5);
});

test('ATIF: results with and without ids, and an embedded sub-agent', () => {
  const call = (id: string) => ({ tool_call_id: id, function_name: 'run', arguments: { id } });
  const step = (ids: string[], ...results: object[]) => ({
    source: 'agent',
    tool_calls: ids.map(call),
    observation: { results },
  });
  const reference = { subagent_trajectory_ref: [{ trajectory_id: 'child' }] };
  const metrics = { prompt_tokens: 5, completion_tokens: 1 };
  const trace = importFirst({
    schema_version: 'ATIF-v1.7',
    agent: { name: 'boss', model_name: 'm', tool_definitions: [{ function: { name: 'run' } }] },
    steps: [
      { source: 'user', message: [text('Go')] },
      step(['a', 'b'], { source_call_id: 'b', content: 'B' }, { content: 'A' }),
      step(['c', 'd'], { content: 'One screen' }),
      step(['e'], { source_call_id: 'e', content: 'E', ...reference }),
      { source: 'agent', message: 'Done', metrics },
    ],
    subagent_trajectories: [
      {
        trajectory_id: 'child',
        agent: { name: 'aide' },
        steps: [{ source: 'agent', message: 'Hi' }],
      },
    ],
  });
  expect(trace).toMatchObject({ title: 'Go', model: 'm', tokens: 6, offered: ['run'], codes: [] });
  expect(trace.toolCalls.map((each) => each.result)).toEqual([
    'A',
    'B',
    'One screen',
    'One screen',
    'E',
  ]);
  expect(trace.steps.find(({ name }) => name === 'aide')?.group).toBe(trace.toolCalls[4]?.step);
});

const green = (words: string) => `\x1b[32;1m\x1b[1;3m${words}\x1b[0m`;
const blue = (words: string) => `\x1b[36;1m\x1b[1;3m${words}\x1b[0m`;
const chain = (body: string, name = 'AgentExecutor') =>
  `\n\n\x1b[1m> Entering new ${name} chain...\x1b[0m\n${body}\n\n\x1b[1m> Finished chain.\x1b[0m\n`;
const ACT = 'I will look.\nAction: weather\nAction Input: Oslo';
const END = 'I know.\nFinal Answer: Yes.';
const blob = (action: string, input: string) => JSON.stringify({ action, action_input: input });
const TRANSCRIPT = `Question: Wet?\nThought: ${ACT}\nObservation: Rain\nThought: ${END}\n`;

test.each([
  ['a transcript', TRANSCRIPT],
  [
    'numbered steps',
    'Thought 1: Look.\nAction 1: weather[Oslo]\nObservation 1: Rain\nAction 2: Finish[Yes.]',
  ],
  ['a log with no colours', chain(`${ACT}\nObservation: Rain\nThought: ${END}`)],
  ['a log with no labels', chain(green(ACT) + blue('Rain') + green(END))],
  [
    'a log with a chain inside',
    chain(
      `${green(ACT)}${chain(green('Prompt'), 'LLMChain')}\nObservation: ${blue('Rain')}\nThought:${green(END)}`,
    ),
  ],
  [
    'JSON actions',
    chain(green(blob('weather', 'Oslo')) + blue('Rain') + green(blob('Final Answer', 'Yes.'))),
  ],
  [
    'native calls',
    chain(
      green("\nInvoking: `weather` with `{'input': 'Oslo'}`\n\n\n") + blue('Rain') + green('Yes.'),
    ),
  ],
])('ReAct: %s', (_name, content) => {
  expect(importFirst(content)).toMatchObject({
    count: 1,
    calls: [['weather', { input: 'Oslo' }, 'Rain', 'ok']],
    answer: 'Yes.',
    modelCalls: 2,
    codes: [],
  });
});

test('ReAct: a prompt gives the tools, and each question a trace', () => {
  const prompt = `You have these tools:\n\nweather: Tells the weather.\n\nQuestion: the question
Action: one of [weather]\nAction Input: its input\nObservation: its result\nFinal Answer: the answer\n\nBegin!\n\n`;
  expect(importFirst(prompt + TRANSCRIPT + TRANSCRIPT.replace('Wet', 'Dry'))).toMatchObject({
    count: 2,
    title: 'Wet?',
    offered: ['weather'],
    modelCalls: 2,
    codes: [],
  });
});

test('ReAct: a log with neither colours nor labels says so, and its return value has the question', () => {
  const body = 'Action: weather\nAction Input: {"city": "Oslo"}RainFinal Answer: Yes.';
  expect(importFirst(`${chain(body)}{'input': 'Wet?', 'output': 'Yes.'}`)).toMatchObject({
    title: 'Wet?',
    calls: [['weather', { city: 'Oslo' }, 'Rain', 'ok']],
    answer: 'Yes.',
    codes: ['info unclear-log'],
  });
});

test('ReAct: spaces at the ends of lines make no other trace', () => {
  expect(importFirst(TRANSCRIPT.replaceAll('\n', '  \n')).id).toBe(importFirst(TRANSCRIPT).id);
});
