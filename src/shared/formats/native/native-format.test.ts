import { describe, expect, test } from 'vitest';
import { textMessage, type CallPart } from '../../trace/message.ts';
import type { HistoryEntry, ModelReply } from '../format.ts';
import { answer, checkRows, expectationOf, OSLO, textReply, TOOLS } from '../testing/replies.ts';
import { nativeFormat } from './native-format.ts';

function callsReply(...calls: Partial<CallPart>[]): ModelReply {
  const parts = calls.map((given, index): CallPart => ({
    type: 'call',
    callId: `id${index}`,
    name: 'get_weather',
    argumentsText: '{"city": "Oslo"}',
    ...given,
  }));
  return { ...textReply(''), message: { role: 'assistant', parts }, finishReason: 'tool_calls' };
}

const parse = (reply: ModelReply) => nativeFormat.parse(reply, TOOLS);
const codesOf = (reply: ModelReply) => parse(reply).notes.map((note) => note.code);

function rendered(reply: ModelReply) {
  const decision = parse(reply);
  const results = (decision.kind === 'calls' ? decision.calls : []).map(() => ({
    content: [],
    isError: false,
  }));
  const history: HistoryEntry[] = [{ kind: 'reply', message: reply.message, decision, results }];
  return nativeFormat.render({ system: undefined, template: undefined, tools: TOOLS, history })
    .messages;
}

test.each([
  "{'city': 'Oslo',}",
  '"{\\"city\\": \\"Oslo\\"}"',
  '```json\n{"city": "Oslo"}\n```',
  '{"city": "Oslo"}}\n</tool_call>',
])('repairs the arguments %j, and sends them back as JSON', (argumentsText) => {
  const reply = callsReply({ argumentsText });
  expect(expectationOf(parse(reply))).toEqual(OSLO);
  expect(codesOf(reply)).toContain('repaired-output');
  expect(rendered(reply)[0]?.parts).toMatchObject([{ argumentsText: '{"city":"Oslo"}' }]);
});

test.each(['{"city": "Os', 'Oslo', '["Oslo"]', '{"city": "Oslo"}{"city": "Rome"}'])(
  'gives no arguments for %j, and keeps the call beside it',
  (argumentsText) => {
    const reply = callsReply({ argumentsText }, {});
    expect(parse(reply)).toMatchObject({
      calls: [
        { arguments: null, problem: expect.stringContaining('get_weather') },
        { arguments: { city: 'Oslo' } },
      ],
      notes: [{ code: 'unparseable-arguments', severity: 'error' }],
    });
    expect(rendered(reply)[0]?.parts).toMatchObject([
      { argumentsText: '{}' },
      { argumentsText: '{"city": "Oslo"}' },
    ]);
  },
);

test('gives each call an id of its own, in both turns, and keeps provider fields', () => {
  const providerFields = { extra_content: { signature: 's' } };
  const reply = callsReply(
    { callId: 'a', providerFields },
    { callId: 'a' },
    { callId: '' },
    { callId: '' },
  );
  const [turn, ...results] = rendered(reply);
  const idsOf = (messages: typeof results) =>
    messages.flatMap(({ parts }) => parts.map((part) => 'callId' in part && part.callId));
  expect(new Set(idsOf(results)).size).toBe(4);
  expect(idsOf(turn ? [turn] : [])).toEqual(idsOf(results));
  expect(turn?.parts[0]).toMatchObject({ callId: 'a', providerFields });
  expect(rendered(reply)).toEqual([turn, ...results]);
});

test('runs no call of a cut-off reply, and tells the model', () => {
  const notes = [{ code: 'repaired-response', severity: 'warning' as const, message: 'No index.' }];
  const reply = { ...callsReply({}, { argumentsText: '{"ci' }), cutOff: 'Too long.', notes };
  expect(codesOf(reply)).toEqual(['cut-off']);
  expect(rendered(reply)).toEqual([
    textMessage('assistant', '(no reply)'),
    { role: 'user', parts: [{ type: 'text', text: expect.stringContaining('Too long.') }] },
  ]);
});

test('reports an empty reply, a nameless call and a finish_reason that does not fit', () => {
  expect(codesOf(textReply(' '))).toEqual(['empty-reply']);
  expect(codesOf(textReply('<think>Hm.'))).toEqual(['empty-reply']);
  expect(codesOf(callsReply({ name: '' }))).toEqual(['unparseable-reply']);
  expect(codesOf({ ...textReply('Hi'), finishReason: 'tool_calls' })).toEqual(['finish-mismatch']);
});

describe('a call that leaked as text is kept as text', () => {
  const leaks = [
    '{"name": "get_weather", "parameters": {"city": "Oslo"}}',
    'Sure.\n```json\n{"arguments": {"city": "Oslo"}, "name": "get_weather"}\n```',
    '<function=get_weather>{"city": "Oslo"}</function>',
    '[TOOL_CALLS]get_weather[ARGS]{"city": "Oslo"}',
    '<|python_tag|>get_weather.call(city="Oslo")',
    '[get_weather(city="Oslo")]',
    '<｜tool▁calls▁begin｜>get_weather',
    '<|tool_calls_section_begin|>functions.get_weather:0',
    '<|channel|>commentary to=functions.get_weather',
    '<function_calls>\n<invoke name="get_weather">',
    '<get_weather><city>Oslo</city></get_weather>',
    'Action: get_weather\nAction Input: Oslo',
  ];
  checkRows(
    'tools',
    'leaked-call',
    leaks.map((text) => [text, answer(text)]),
  );
});

describe('an ordinary answer has no notes', () => {
  const texts = [
    'I used get_weather (twice).',
    '{"name": "Ada", "age": 3}',
    'print("hi")',
    'It ends in </think> tags.',
  ];
  checkRows('tools', null, [
    ...texts.map((text) => [text, answer(text)] as const),
    ['<think>Hm.</think>\n\nYes.', answer('Yes.')],
  ]);
});

test('describes a tool as it is sent, adding only missing properties', () => {
  const parameters = { type: 'object', $schema: 'x' };
  expect(nativeFormat.describeTool({ name: 'a', description: 'b', parameters })).toBe(
    '{"type":"function","function":{"name":"a","description":"b","parameters":{"type":"object","$schema":"x","properties":{}}}}',
  );
});
