import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { seededRandom, shuffled } from '../experiment/random.ts';
import type { Change } from '../trace/change.ts';
import type { EventDraft } from '../trace/event.ts';
import { textMessage } from '../trace/message.ts';
import type { ToolResult } from '../trace/tool.ts';
import { compareRuns } from './compare-runs.ts';
import { SIDES, type Both, type Comparison } from './comparison.ts';
import { narrowTexts } from './narrow-texts.ts';
import { resultOf, runOf, type Call, type Item } from './testing/runs.ts';

const compare = (before: Item[], after: Item[]) =>
  compareRuns(runOf(before), runOf(after, { salt: 1 }));
const rows = (found: Comparison) =>
  found.rows
    .slice(1)
    .map(({ before, after, difference }) => [before?.call, after?.call, difference]);
const texts = ({ changes }: Comparison) =>
  changes.map(({ kind, before, after }) => [kind, before, after]);
const changed = (step: string, change: Change): Item => ({
  event: { type: 'step.changed', step, change },
});

test('each kind of difference is told apart, and the runs part at the first', () => {
  const found = compare(
    [[['z']], [['a', {}, 'one']], [['b', { n: 1 }]], [['c']], 'Yes'],
    [[['z']], [['a', {}, 'two']], [['b', { n: 2 }]], [['d']], 'No'],
  );
  expect(texts(found)).toEqual([
    ['result', 'one', 'two'],
    ['arguments', '{"n":1}', '{"n":2}'],
    ['tools', 'c({})', 'd({})'],
    ['answer', 'Yes', 'No'],
  ]);
  expect(found).toMatchObject({ same: false, divergence: 2 });
  expect(found.changes[0]).toMatchObject({
    tool: 'a',
    at: { before: { call: 2, step: '0-1.0' }, after: { call: 2, step: '1-1.0' } },
  });
});

test('the order of keys is no difference, and a key named __proto__ is a key', () => {
  const sent = (json: string): Item[] => [[['constructor', JSON.parse(json)]]];
  expect(compare(sent('{"x":1,"y":{"p":1,"q":2}}'), sent('{"y":{"q":2,"p":1},"x":1}')).same).toBe(
    true,
  );
  expect(compare(sent('{"__proto__":1}'), sent('{"__proto__":2}')).same).toBe(false);
});

test('whole results and answers are compared, with their images and structured content', () => {
  const long = 'word '.repeat(5000);
  const ending = (end: string): Item[] => [[['a', {}, long + end]], long + end];
  expect(texts(compare(ending('1'), ending('2')))).toEqual([
    ['result', `${long}1`, `${long}2`],
    ['answer', `${long}1`, `${long}2`],
  ]);
  const returning = (result: ToolResult) =>
    runOf([[['a']]]).map((event) => (event.type === 'tool.ended' ? { ...event, result } : event));
  const image = (data: string) =>
    returning({ content: [{ type: 'image', mimeType: 'image/png', data }], isError: false });
  expect(compareRuns(image('AAAA'), image('AAAB')).changes).toMatchObject([
    { kind: 'result', before: expect.stringContaining('image/png, 3 bytes') },
  ]);
  const data = (structured: number) => returning({ ...resultOf('ok'), structured });
  expect(compareRuns(data(1), data(2)).changes).toMatchObject([{ label: 'Structured result' }]);
});

test('an extra call does not shift those after it, even when they differ too', () => {
  expect(
    rows(compare([[['search']], [['weather', { n: 1 }]], 'Yes'], [[['weather', { n: 2 }]], 'No'])),
  ).toEqual([
    [1, undefined, 'steps'],
    [2, 1, 'arguments'],
    [3, 2, 'answer'],
  ]);
});

test('a missing follow-up stays whole, though both answers read alike', () => {
  const found = compare([[['a']], 'Done', { user: 'More' }, [['b']], 'Done'], [[['c']], 'Done']);
  expect(texts(found)).toEqual([
    ['tools', 'a({})', 'c({})'],
    ['steps', 'Message: More\nb({})\nAnswer: Done', null],
  ]);
  expect(found.changes[1]?.label).toBe('Only before: 1 message, 2 model calls');
});

test('what has not happened yet is no divergence', () => {
  const found = compareRuns(
    runOf([[['a']], 'Yes', { user: 'Bye' }]),
    runOf([null], { live: true }),
  );
  expect(found.rows.map(({ difference }) => difference)).toEqual([
    'none',
    'pending',
    'pending',
    'pending',
  ]);
  expect(texts(found)).toEqual([['status', 'ok', 'running']]);
  expect(found.divergence).toBeNull();
});

test('a call that a live run has not reached yet has no different inputs', () => {
  const start: Item[] = [[['a']], { settings: { system: 'Be kind.' } }];
  const found = compareRuns(runOf([...start, 'Yes']), runOf(start, { live: true }));
  expect(texts(found)).toEqual([['status', 'ok', 'running']]);
});

test('an input that changes in mid-run is named once, at the call where it begins', () => {
  const start: Item[] = [{ tools: { a: 'One', b: 'Two' } }, [['a']]];
  const settings = { system: 'Be kind.', model: { api: 'builtin', params: { seed: 1 } } } as const;
  const found = compare(
    [...start, [['a']], [['b']], 'Yes'],
    [
      ...start,
      { tools: { b: 'Two', a: 'New', c: 'Three' } },
      [['a']],
      { settings },
      [['b']],
      'Yes',
    ],
  );
  expect(
    found.changes.map(({ tool, label, at, byUser }) => [tool, label, at.after?.call, byUser]),
  ).toEqual([
    ['a', 'Description', 2, []],
    ['c', 'Offered', 2, []],
    [null, 'Order of the tools', 2, []],
    [null, 'Model parameters', 3, ['after']],
    [null, 'System prompt', 3, ['after']],
  ]);
  expect(found.divergence).toBeNull();
});

test('an input is also compared at a call that has no counterpart', () => {
  const found = compare([[['a']]], [[['a']], { settings: { system: 'Stop.' } }, 'Yes']);
  expect(found.changes.map(({ kind }) => kind)).toEqual(['system', 'steps']);
});

test('how the model was reached is shown, and does not make runs differ', () => {
  const at = (baseUrl: string): Item[] => [
    { settings: { model: { api: 'chat', name: 'm', baseUrl } } },
    'Yes',
  ];
  expect(compare(at('http://127.0.0.1:1'), at('http://127.0.0.1:2'))).toMatchObject({
    same: true,
    setup: [{ label: 'Address' }],
  });
});

test("the user's changes count in place of what they replaced, and are marked", () => {
  const items: Item[] = [[['a', { n: 1 }, 'old']], 'Yes'];
  const decision = { kind: 'final', text: 'No', keptText: 'No', notes: [], spans: [] } as const;
  const found = compare(items, [
    ...items,
    changed('first', { kind: 'message', message: textMessage('user', 'Stay') }),
    changed('1-0', { kind: 'arguments', callId: 'call-1-0', arguments: { n: 2 } }),
    changed('1-0.0', {
      kind: 'result',
      result: { ...resultOf('new'), isError: true },
      failure: null,
    }),
    changed('1-1', {
      kind: 'reply',
      message: textMessage('assistant', 'No'),
      decision: { ...decision, notes: [], spans: [] },
    }),
  ]);
  expect(found.changes.map(({ direction, after, byUser }) => [direction, after, byUser])).toEqual([
    ['in', 'Stay', ['after']],
    ['out', '{"n":2}', ['after']],
    ['out', 'Failed: new', ['after']],
    ['out', 'No', ['after']],
  ]);
});

test('a run that was interrupted and resumed equals one that was not', () => {
  const whole = runOf([[['a']], 'Yes']);
  const stop = (step: string): EventDraft[] => [
    { type: 'step.abandoned', step, status: 'interrupted' },
    { type: 'run.ended', status: 'interrupted', answer: null, problem: null },
    {
      type: 'run.started',
      cause: 'resume',
      agent: { model: { api: 'builtin' } },
      template: null,
      approve: 'all',
    },
  ];
  const resumed = whole.flatMap((event) =>
    event.type === 'tool.requested' || event.type === 'model.started'
      ? [
          { ...event, step: `${event.step}!` },
          ...stop(`${event.step}!`).map((each) => ({ ...each, at: 0 })),
          event,
        ]
      : [event],
  );
  expect(compareRuns(whole, resumed).changes).toEqual([]);
});

test('tool calls that no model made are compared too', () => {
  const byHand = (result: string) =>
    runOf([[['a', {}, result]]]).filter(({ type }) => !type.startsWith('model.'));
  expect(texts(compareRuns(byHand('one'), byHand('two')))).toEqual([['result', 'one', 'two']]);
});

describe('for any runs', () => {
  const call = fc.tuple(
    fc.constantFrom('a', 'b', 'c'),
    fc.constantFrom({}, { n: 1 }, { n: 2 }),
    fc.constantFrom('ok', 'other'),
  );
  const reply = fc.oneof(
    fc.constantFrom<Item>('Yes', 'No'),
    fc.array(call, { minLength: 1, maxLength: 4 }),
  );
  const message = fc.constantFrom<Item>({ user: 'Go' }, { user: 'Again' });
  const input = fc.constantFrom<Item>(
    { tools: { a: 'One', b: 'Two' } },
    { tools: { b: 'Two', a: 'Other' } },
    { settings: { system: 'Be brief.' } },
  );
  const run = fc.array(fc.oneof(reply, reply, reply, message, input), {
    maxLength: 14,
    size: 'max',
  });
  const options = { seed: 1, numRuns: 300 };

  test('a run equals itself, with other ids, times and counts and its parallel calls shuffled', async () => {
    await fc.assert(
      fc.asyncProperty(run, fc.nat(), async (items, seed) => {
        const random = seededRandom(seed);
        const mixed = items.map((item) => (Array.isArray(item) ? shuffled(item, random) : item));
        expect(compare(items, mixed)).toMatchObject({ same: true, changes: [], divergence: null });
      }),
      options,
    );
  });

  test('an inserted model call, or a message with its replies, is one change', async () => {
    const turn = fc.oneof(
      reply.map((item) => [item]),
      fc.tuple(message, fc.array(reply, { maxLength: 3 })).map(([first, rest]) => [first, ...rest]),
    );
    await fc.assert(
      fc.asyncProperty(run, turn, fc.nat(14), async (items, inserted, at) => {
        const found = compare(items, items.toSpliced(at, 0, ...inserted));
        expect(found.changes.filter(({ direction }) => direction === 'out')).toMatchObject([
          { kind: 'steps', before: null },
        ]);
        expect(found.rows.filter(({ difference }) => difference !== 'none')).toHaveLength(
          inserted.length,
        );
        const plain = items.filter((item) => !(Object(item).tools ?? Object(item).settings));
        expect(compare(plain, plain.toSpliced(at, 0, ...inserted)).changes).toHaveLength(1);
      }),
      options,
    );
  });

  test('swapping the sides mirrors the result, and every call is in one row, in order', async () => {
    const swap = <Value extends Both<unknown>>(value: Value) => ({
      ...value,
      before: value.after,
      after: value.before,
    });
    const asSet = (changes: Comparison['changes']) =>
      changes
        .map(({ row, kind, tool, before, after, at, byUser }) =>
          JSON.stringify([row, kind, tool, before, after, at, byUser]),
        )
        .toSorted();
    await fc.assert(
      fc.asyncProperty(run, run, async (first, second) => {
        const events = { before: runOf(first), after: runOf(second, { salt: 1 }) };
        const found = compareRuns(events.before, events.after);
        const mirror = compareRuns(events.after, events.before);
        expect(mirror.rows.map(swap)).toEqual(found.rows);
        expect([mirror.same, mirror.divergence]).toEqual([found.same, found.divergence]);
        const mirrored = mirror.changes.map((change) => ({
          ...swap(change),
          at: swap(change.at),
          byUser: SIDES.filter((_, index) =>
            change.byUser.some((side) => side === SIDES[1 - index]),
          ),
        }));
        expect(asSet(mirrored)).toEqual(asSet(found.changes));
        for (const side of SIDES) {
          const made = events[side].filter(({ type }) => type === 'model.started');
          expect(found.rows.flatMap((row) => row[side]?.call ?? [])).toEqual(
            made.map((_, index) => index + 1),
          );
        }
      }),
      options,
    );
  });
});

test('long runs line up, whether they share nearly all or nothing', () => {
  const calls = (name: string, length: number) =>
    Array.from({ length }, (_, n): Call[] => [[name, { n }]]);
  const long = calls('a', 3000);
  const edited = long
    .toSpliced(2990, 1)
    .toSpliced(1500, 0, ...calls('extra', 150))
    .toSpliced(5, 1);
  expect(compare(long, edited).changes.map(({ label }) => label)).toEqual([
    'Only before: 1 model call',
    'Only after: 150 model calls',
    'Only before: 1 model call',
  ]);
  expect(compare(long, calls('b', 3500)).changes).toHaveLength(3001);
});

test('long texts are cut down to where they differ, between characters', () => {
  const around = (middle: string) => '😀'.repeat(500) + middle + 'x'.repeat(1000);
  expect(narrowTexts({ before: around('😁'), after: around('😂') }, 20)).toEqual({
    before: '…😀😀😁xxxxx…',
    after: '…😀😀😂xxxxx…',
  });
  expect(narrowTexts({ before: null, after: 'abcdef' }, 4)).toEqual({
    before: null,
    after: 'abcd…',
  });
});
