import { expect, test } from 'vitest';
import { importFirst } from '../testing/digest.ts';
import { jsonLines } from '../testing/import-text.ts';

const call = { id: 'c1', name: 'weather', args: { city: 'Oslo' } };
const asking = { type: 'ai', id: 'a', content: '', tool_calls: [call] };
const result = { type: 'tool', id: 'b', content: 'Snow', tool_call_id: 'c1' };
const answer = { type: 'ai', id: 'c', content: 'It snows.' };
const UPDATES = [
  { 'Limit.before_model': null },
  { model: { messages: [asking] } },
  { __interrupt__: [{ value: 'Allow?' }] },
  { tools: { messages: [asking, result] } },
  { model: { messages: answer } },
];

test.each([
  ['lines', jsonLines(...UPDATES)],
  ['an array', UPDATES],
  ['version 2', jsonLines(...UPDATES.map((data) => ({ type: 'updates', ns: [], data })))],
])('a stream of updates in %s is one trace', (_name, content) => {
  expect(importFirst(content)).toMatchObject({
    count: 1,
    problems: [],
    modelCalls: 2,
    calls: [['weather', call.args, 'Snow', 'ok']],
    answer: 'It snows.',
  });
});

test('whole states in a wrapper stay apart', () => {
  const state = (content: string) => ({
    values: { messages: [{ type: 'human', content }, answer] },
  });
  expect(importFirst(jsonLines(state('Oslo?'), state('Bergen?'))).count).toBe(2);
});
