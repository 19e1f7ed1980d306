import { describe, expect, test } from 'vitest';
import { FORMATS } from '../registry.ts';
import {
  answer,
  call,
  checkRows,
  ERROR,
  marked,
  OSLO,
  textReply,
  TOOLS,
} from '../testing/replies.ts';

const parse = (text: string) => FORMATS.structured.parse(textReply(text), TOOLS);
const fenced = (json: string) => `\`\`\`json\n${json}\n\`\`\``;
const action = (name: unknown, input: unknown) =>
  JSON.stringify({ action: name, action_input: input });

const WEATHER = action('get_weather', { city: 'Oslo' });
const SUM = action('calculator', { expression: '1 + 1' });
const YES = action('Final Answer', 'Yes.');

describe('a clean reply has no notes', () => {
  const code = `Run:\n${fenced(SUM)}\nObservation: none`;
  checkRows('structured', null, [
    [WEATHER, OSLO],
    [`Thought: Look.\r\nAction:\r\n\`\`\`\r\n${WEATHER}\r\n\`\`\`\r\n`, OSLO],
    [`Action: ${WEATHER}`, OSLO],
    [`I will use ${WEATHER}`, OSLO],
    [`The set {1, 2} and a stray { and {it's} and {city: ...}.\n${WEATHER}`, OSLO],
    [`The data was {"name": "Ada", "age": 3}.\n${fenced(WEATHER)}`, OSLO],
    [`<think>Look.</think>${WEATHER}`, OSLO],
    ['{"thought": "Look.", "action_input": {"city": "Oslo"}, "action": "get_weather"}', OSLO],
    [action('get_weather', 'Oslo'), OSLO],
    [action('book', { action: 'get_time' }), call('book', { action: 'get_time' })],
    [fenced(YES), answer('Yes.')],
    [`Final Answer:\n${fenced(YES)}`, answer('Yes.')],
    [fenced(action('Final Answer', code)), answer(code)],
    [action('Final Answer', '{"a": 1}'), answer('{"a": 1}')],
  ]);
});

describe('a repair is flagged', () => {
  checkRows('structured', 'repaired-output', [
    ["{'action': 'get_weather', 'action_input': {'city': 'Oslo'}}", OSLO],
    ['{\n  // Look.\n  action: "get_weather",\n  action_input: {city: "Oslo"},\n}', OSLO],
    ['{{"action": "get_weather", "action_input": {{"city": "Oslo"}}}}', OSLO],
    ['{"tool": "get_weather", "tool_input": {"city": "Oslo"}}', OSLO],
    ['{"Action": "get_weather", "Action Input": {"city": "Oslo"}}', OSLO],
    ['{"name": "get_weather", "arguments": "{\\"city\\": \\"Oslo\\"}"}', OSLO],
    ['{"action": {"name": "get_weather", "args": {"city": "Oslo"}}}', OSLO],
    ['{"action": "get_weather", "city": "Oslo"}', OSLO],
    [`[${WEATHER}]`, OSLO],
    [`\`\`\`json\n${WEATHER}`, OSLO],
    [`${fenced(WEATHER)}\nObserv`, OSLO],
    ['Action: get_weather\nAction Input: {"city": "Oslo"}', OSLO],
    ['{"action": "get_time"}', call('get_time', {})],
    [action('get_time', ''), call('get_time', {})],
    [action('get_time', 'None'), call('get_time', {})],
    [action('Final Answer', 42), answer('42')],
    [action('Final Answer', { wet: true }), answer('{"wet":true}')],
    [action('final_answer', 'Yes.'), answer('Yes.')],
    ['{"final_answer": "Yes."}', answer('Yes.')],
    ['{"action": "Final Answer", "action_input": "One\nTwo"}', answer('One\nTwo')],
    [`Thought: Done.\nFinal Answer: Send ${SUM}`, answer(`Send ${SUM}`)],
  ]);
});

describe('only the first decision counts', () => {
  checkRows('structured', 'ignored-action', [
    [`[${WEATHER}, ${SUM}]`, OSLO],
    [`${WEATHER}\n${SUM}`, OSLO],
    [`${fenced(WEATHER)}\n${fenced(YES)}`, OSLO],
    [`${YES}\n${WEATHER}`, answer('Yes.')],
    [`I could send ${SUM}, but no.\n${fenced(WEATHER)}`, OSLO],
    [`The form is {"action": NAME}.\nAction: ${WEATHER}`, OSLO],
    [`<think>\n${fenced(SUM)}\n</think>\n${WEATHER}`, OSLO],
  ]);
  checkRows('structured', 'invented-observation', [
    [`${fenced(WEATHER)}\nObservation: sun\nAction:\n${fenced(YES)}`, OSLO],
    [`I use ${WEATHER}\nObservation: sun\n${fenced(YES)}`, OSLO],
    ['{"action": "get_weather", "action_input": "Oslo", "observation": "sun"}', OSLO],
  ]);
  checkRows('structured', 'duplicate-key', [
    ['{"action": "add", "action": "get_weather", "action_input": "Oslo"}', OSLO],
  ]);
});

describe('what cannot be read runs nothing', () => {
  const rows = (...texts: string[]) => texts.map((text) => [text, ERROR] as const);
  checkRows(
    'structured',
    'unparseable-reply',
    rows(
      'It is probably sunny.',
      fenced('{"city": "Oslo"}'),
      action('None', ''),
      action(null, null),
      action('Final Answer', ''),
      action('get_weather', null),
      action('add', '1 and 2'),
      action('get_weather', '{"city": "Os'),
      '{"action": "get_weather"}, "action_input": "Oslo"}',
      fenced('{"action": "get_weather", "action_input": {"city": "Oslo"}'),
      `{"thought": "say "hi"", "action": "book", "action_input": ${SUM}}`,
      `{"action": "get_weather" "action_input": "Oslo"}\nObservation: sun\n${YES}`,
    ),
  );
  checkRows(
    'structured',
    'cut-off',
    rows(`[${WEATHER}, {"act`, `Action:\n\`\`\`json\n{`, YES.slice(0, -3)),
  );
});

test('marks each part inside the JSON', () => {
  const text = `Thought: Look.\nAction:\n${fenced(WEATHER)}\nDone.`;
  expect(marked(text, parse(text))).toEqual([
    ['thought', 'Look.'],
    ['action', 'get_weather'],
    ['input', '{"city":"Oslo"}'],
    ['dropped', 'Done.'],
  ]);
  expect(marked(YES, parse(YES))).toEqual([
    ['action', 'Final Answer'],
    ['answer', 'Yes.'],
  ]);
});

test('keeps a well-formed reply when it drops a second action', () => {
  expect(parse(`[${WEATHER}, ${SUM}]`).keptText).toBe(`[${WEATHER}]`);
  expect(parse(fenced(`${WEATHER}\n${SUM}`)).keptText).toBe(fenced(WEATHER));
});
