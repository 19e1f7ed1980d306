import { expect, test } from 'vitest';
import { formatIdSchema, type FormatId } from '../agent/agent.ts';
import { FORMATS } from '../formats/registry.ts';
import { textMessage, textOf, type Message } from '../trace/message.ts';
import { planCaveats, resultCaveats } from './caveats.ts';
import { estimateOf } from './estimate.ts';
import { isSubset, judge } from './judge.ts';
import { mergeEdits } from './merge-edits.ts';
import type { Plan } from './plan.ts';
import { questionAt } from './question.ts';
import { resultsOf } from './results.ts';
import { armWith, caseFor, planWith, toolNamed } from './testing/plans.ts';
import { findToolKey } from './tool-keys.ts';

const at = (plan: Plan, arm = 0, repeat = 0) => questionAt(plan, { case: 0, arm, repeat });
const replyOf = (message: Message) => ({
  message,
  finishReason: message.parts.some(({ type }) => type === 'call') ? 'tool_calls' : 'stop',
  cutOff: null,
  usage: null,
  notes: [],
});
const calling = (...names: string[]): Message => ({
  role: 'assistant',
  parts: names.map((name) => ({
    type: 'call',
    callId: name,
    name,
    argumentsText: '{"city":"Oslo"}',
  })),
  providerFields: { signature: 'abc' },
});

const WRITTEN: Record<FormatId, Message> = {
  tools: calling('weather'),
  react: textMessage('assistant', 'Action: weather\nAction Input: {"city": "Oslo"}'),
  structured: textMessage('assistant', '{"action": "weather", "action_input": {"city": "Oslo"}}'),
};

function caseAfter(format: FormatId, message: Message) {
  const decision = FORMATS[format].parse(replyOf(message), at(planWith()).offered);
  const calls = decision.kind === 'calls' ? decision.calls : [];
  const results = calls.map(({ name }) => ({
    content: [{ type: 'text' as const, text: `from ${name}` }],
    isError: false,
  }));
  const asked = caseFor(null);
  return {
    ...asked,
    history: [...asked.history, { kind: 'reply' as const, message, decision, results }],
    writtenBy: { format, model: 'some-model' },
  };
}

const formats = formatIdSchema.options;

test.each(formats.flatMap((from) => formats.map((to) => [from, to] as const)))(
  'a call written in %s reads back in %s under its new name',
  (from, to) => {
    const arms = [armWith({ format: to, edits: { weather: { name: 'forecast' } } })];
    const { request, offered } = at(planWith({ cases: [caseAfter(from, WRITTEN[from])], arms }));
    const [turn, result] = request.messages.slice(-2);
    expect(FORMATS[to].parse(replyOf(turn), offered)).toMatchObject({
      calls: [{ name: 'forecast', arguments: { city: 'Oslo' } }],
      notes: [],
    });
    expect(textOf(result.parts)).toContain('from weather');
  },
);

test('parallel calls become turns in a text format, and provider fields stay with their model', () => {
  const other = { ...armWith().model, name: 'other' };
  const plan = planWith({
    cases: [caseAfter('tools', calling('weather', 'search'))],
    arms: [armWith(), armWith({ model: other }), armWith({ format: 'react' })],
  });
  expect(at(plan, 0).request.messages[1].providerFields).toEqual({ signature: 'abc' });
  expect(at(plan, 1).request.messages[1].providerFields).toBeUndefined();
  const lines = at(plan, 2).request.messages.map(({ parts }) => textOf(parts).split('\n')[0]);
  expect(lines.slice(2)).toEqual([
    'Action: weather',
    'Observation: from weather',
    'Action: search',
    'Observation: from search',
  ]);
});

test('a shuffle gives both arms one order, and over the rounds every order', () => {
  const plan = planWith({ shuffle: true });
  const order = (arm: number, repeat: number) =>
    at(plan, arm, repeat)
      .request.tools.map(({ name }) => name)
      .join();
  const rounds = Array.from({ length: 60 }, (_, repeat) => repeat);
  expect(rounds.map((repeat) => order(0, repeat))).toEqual(
    rounds.map((repeat) => order(1, repeat)),
  );
  expect(new Set(rounds.map((repeat) => order(0, repeat))).size).toBe(6);
});

test('a fixed seed counts up, and none is added', () => {
  const seeded = armWith({ model: { ...armWith().model, params: { seed: 40 } } });
  const plan = planWith({ arms: [seeded, armWith()] });
  expect([at(plan, 0, 2).model.params, at(plan, 1, 2).model.params]).toEqual([
    { seed: 42 },
    undefined,
  ]);
});

test.each([
  [['forecast'], 'weather', true],
  [['search', 'forecast'], 'weather', true],
  [['search', 'add'], 'search', false],
  [['weather'], 'weather (not offered)', false],
  [['made_up'], 'made_up', false],
])('after a rename, the calls %j count as %s', (names, choice, passed) => {
  const question = at(planWith({ arms: [armWith({ edits: { weather: { name: 'forecast' } } })] }));
  const decision = FORMATS.tools.parse(replyOf(calling(...names)), question.offered);
  expect(judge(decision, question.case, question.offered, question.tools)).toMatchObject({
    choice,
    passed,
  });
});

test('an unreadable reply is not "no call"', () => {
  const decision = FORMATS.react.parse(replyOf(textMessage('assistant', 'Action:')), []);
  expect(judge(decision, { expect: null }, [], [])).toMatchObject({
    choice: '(unparsed)',
    passed: false,
  });
});

test.each([
  [{ a: 1 }, { a: 1, b: 2 }, true],
  [{ a: { b: 1 } }, { a: { b: 1, c: 2 } }, true],
  [{ a: 1 }, { a: '1' }, false],
  [{ a: null }, {}, false],
  [{ a: [1] }, { a: [1, 2] }, false],
  [{ constructor: {} }, {}, false],
])('%j within %j: %s', (wanted, sent, holds) => {
  expect(isSubset(wanted, sent)).toBe(holds);
});

test('a tool is found by its own name, its exact name or the name a model saw', () => {
  const tools = [toolNamed('a.b'), toolNamed('read', 'one'), toolNamed('read', 'two')];
  const found = ['a.b', 'a_b', 'demo__a.b', 'new', 'two__read', 'read'].map((name) =>
    findToolKey(name, tools, [{}, { 'a.b': { name: 'new' } }]),
  );
  expect(found).toEqual(['a.b', 'a.b', 'a.b', 'a.b', 'two__read', undefined]);
});

test('added edits win field by field, over an exact key too', () => {
  const base = { demo__add: { description: 'old', parameters: { a: 'A', b: 'B' } } };
  const added = { add: { description: 'new', parameters: { b: 'C' } } };
  expect(mergeEdits(base, added, [toolNamed('add')]).demo__add).toEqual({
    description: 'new',
    parameters: { a: 'A', b: 'C' },
  });
});

const withParams = (params: Record<string, unknown>) =>
  planWith().arms.map((arm) => ({ ...arm, model: { ...arm.model, params } }));

test.each([
  [{}, []],
  [{ arms: withParams({ temperature: 0.7, tool_choice: 'auto' }) }, []],
  [{ arms: withParams({ temperature: 0 }) }, ['warning greedy']],
  [{ arms: withParams({ top_k: 1 }), shuffle: true }, ['info greedy']],
  [{ arms: withParams({ tool_choice: 'required' }) }, ['warning narrowed-choice']],
  [{ arms: withParams({ tool_choice: { function: { name: 'add' } } }) }, ['warning forced-choice']],
  [{ samples: 2 }, ['warning too-few']],
  [{ cases: [caseFor('add'), caseFor('add')] }, ['warning too-few']],
  [{ arms: [armWith(), armWith({ label: 'After' })] }, ['warning same-arms']],
  [{ arms: [armWith({ edits: { weather: { hidden: true } } })] }, ['warning not-offered']],
  [{ arms: [armWith({ edits: { wether: { hidden: true } } })] }, ['info unused-edit']],
  [{ arms: [armWith({ edits: { weather: { name: 'search' } } })] }, ['warning name-collision']],
  [{ arms: [armWith({ edits: { weather: { name: 'search' }, search: { name: 'find' } } })] }, []],
])('caveats of plan %#', (changes, expected) => {
  const caveats = planCaveats(planWith(changes));
  expect(caveats.map(({ severity, code }) => `${severity} ${code}`)).toEqual(expected);
});

test('the caveat on failed requests gives their cause', () => {
  const plan = planWith({ samples: 1 });
  const failure = { case: 0, repeat: 0, choice: null, passed: false, argumentsValid: null };
  const rest = { repaired: false, label: 'Too long.', usage: null, durationMs: 1, retries: 0 };
  const samples = [0, 1].map((arm) => ({ arm, ...failure, ...rest }));
  const ended = { status: 'done', received: 2, planned: 2 } as const;
  expect(resultCaveats(ended, resultsOf(plan, samples), samples)).toMatchObject([
    { message: expect.stringMatching(/^2 requests failed\..* The last: Too long\.$/) },
  ]);
});

test('the estimate counts each request, and the tools once in either kind of format', () => {
  const plan = planWith({ arms: [armWith(), armWith({ format: 'react' })], samples: 3 });
  const { requests, inputTokens, arms } = estimateOf(plan, (text) => text.length);
  const prompt = textOf(at(plan, 1).request.messages[0].parts);
  expect(requests).toBe(6);
  expect(arms.map(({ requestTokens }) => requestTokens)).toEqual([
    'Rain?'.length + 4 + arms[0].toolTokens,
    'Rain?'.length + 8 + prompt.length,
  ]);
  expect(inputTokens).toBe(3 * (arms[0].requestTokens + arms[1].requestTokens));
});
