import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Case } from '../experiment/plan.ts';
import { taskCaveats } from './forecast.ts';
import { splitCases } from './split-cases.ts';
import { armWith, mostRequests, taskOf } from './task.ts';
import { chatTool, planOf } from './testing/plans.ts';

const many = (count: number, expected: string | null) =>
  Array.from({ length: count }, (_, n) => ({ prompt: `${expected} ${n}`, expect: expected }));
const labels = (cases: Case[]) => cases.map(({ label }) => label);
const settings = { tool: 'get_weather', rounds: 3, seed: 1 };

test('each expected tool is halved, and the seed alone decides how', () => {
  const { cases } = planOf([...many(9, 'get_weather'), ...many(4, 'search_web'), ...many(2, null)]);
  const { search, heldOut } = splitCases(cases, 1);
  const counts = (part: Case[]) =>
    ['get_weather', 'search_web', null].map((key) => part.filter((c) => c.expect === key).length);
  expect([counts(search), counts(heldOut)]).toEqual([
    [4, 2, 1],
    [5, 2, 1],
  ]);
  expect(labels(splitCases(cases, 1).search)).toEqual(labels(search));
  expect(labels(splitCases(cases, 2).search)).not.toEqual(labels(search));
});

test('tools with one case each are shared between the sides', () => {
  const { cases } = planOf(['a', 'b', 'c', '__proto__'].flatMap((name) => many(1, name)));
  expect(splitCases(cases, 1).search).toHaveLength(2);
});

test('no prompt is on both sides, however it is spelled and whatever it expects', async () => {
  const spellings = [
    (n: number) => `Is it wet in city ${n}?`,
    (n: number) => `  is it WET in city ${n}`,
    (n: number) => `Is it wet,\nin city ${n}!`,
  ];
  const written = fc.record({
    n: fc.nat(8),
    spell: fc.constantFrom(...spellings),
    expect: fc.constantFrom('get_weather', 'search_web', null),
  });
  await fc.assert(
    fc.property(fc.array(written, { minLength: 1, maxLength: 30 }), fc.nat(), (all, seed) => {
      const { cases } = planOf(all.map((c) => ({ prompt: c.spell(c.n), expect: c.expect })));
      const { search, heldOut } = splitCases(cases, seed);
      const cities = (part: Case[]) => new Set(labels(part).map((label) => /\d/.exec(label)?.[0]));
      expect(search.length + heldOut.length).toBe(cases.length);
      expect([...cities(search)].filter((city) => cities(heldOut).has(city))).toEqual([]);
    }),
    { seed: 1, numRuns: 60 },
  );
});

test.each([
  ['few in all', [...many(4, 'get_weather'), ...many(3, null)], '7 different prompts, 4 of them'],
  ['few of its own', [...many(3, 'get_weather'), ...many(30, null)], '3 of them for get_weather'],
  ['only repeats', many(20, 'get_weather').map((c) => ({ ...c, prompt: 'Wet?' })), '1 different'],
])('with %s, nothing is held out', (_name, cases, reason) => {
  const task = taskOf(planOf(cases), settings);
  expect(task.heldOut).toEqual([]);
  expect(task.search).toHaveLength(cases.length);
  expect(task.tooFew).toContain(reason);
  expect(taskCaveats(task)[0]?.message).toContain('no gain can be claimed');
});

test('a tool that no case expects can be searched for, with a warning if few are held out', () => {
  const task = taskOf(planOf(many(8, 'search_web')), settings);
  expect(task.tooFew).toBeNull();
  expect(taskCaveats(task).map(({ code }) => code)).toEqual(['too-few', 'builtin']);
  expect(mostRequests(task)).toBe(3 + 4 * 4 + 4 * 2);
});

test('a renamed tool is found by either name, and keeps its other edits', () => {
  const edits = { get_weather: { name: 'forecast', description: 'Edited' } };
  const task = taskOf(planOf(many(2, 'forecast'), { edits }), { ...settings, tool: 'forecast' });
  expect(task.target).toMatchObject({
    key: 'get_weather',
    name: 'forecast',
    description: 'Edited',
  });
  expect(armWith(task, 'New').edits).toEqual({
    get_weather: { name: 'forecast', description: 'New' },
  });
});

test('a case that does not offer the tool is left out', () => {
  const own = { prompt: 'Add', expect: 'add', tools: [chatTool('add', 'Adds.')] };
  const task = taskOf(planOf([own, ...many(1, 'get_weather')]), settings);
  expect(labels(task.search)).toEqual(['get_weather 0']);
  expect(task.neighbours.map(({ name }) => name)).toEqual(['search_web']);
});

test('an unknown tool, a hidden one and an oversized search are refused', () => {
  const plan = planOf(many(10, 'get_weather'));
  expect(() => taskOf(plan, { ...settings, tool: 'constructor' })).toThrow(
    'No case offers a tool "constructor". The tools are: get_weather, search_web.',
  );
  const hiding = planOf(many(1, null), { edits: { get_weather: { hidden: true } } });
  expect(() => taskOf(hiding, settings)).toThrow('The agent hides get_weather');
  expect(() => taskOf({ ...plan, samples: 1000 }, settings)).toThrow('limit of 20,000 requests');
});
