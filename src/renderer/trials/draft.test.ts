import { expect, test } from 'vitest';
import type { ModelSettings } from '../../shared/agent/agent.ts';
import { editOf } from '../../shared/agent/offer-tools.ts';
import { planCaveats, voidingReasons } from '../../shared/experiment/caveats.ts';
import { planSchema, type Arm, type FrozenCall } from '../../shared/experiment/plan.ts';
import { planWith, toolNamed } from '../../shared/experiment/testing/plans.ts';
import { fixOf, planOf, problemsOf } from './draft-plan.ts';
import { draftOfPlan, newDraft, withEveryFormat, withToolEdit, type Draft } from './draft.ts';

const { tools, cases, arms } = planWith();
const MODEL = arms[0].model;
const EDITS = { weather: { description: 'Rain or shine.' } };

function frozenWith(arm: Partial<Arm> = {}, needsConsent = false): FrozenCall {
  return {
    traceId: 'trace',
    step: 'step',
    call: 1,
    title: 'Rain?',
    context: cases[0],
    tools,
    arm: { ...arms[0], ...arm },
    recordedChoice: 'search',
    agentPath: null,
    needsConsent,
    isExact: true,
  };
}

const withParams = (params: ModelSettings['params']) => frozenWith({ model: { ...MODEL, params } });

function draftFor(frozen: FrozenCall, fields: Partial<Draft> = {}): Draft {
  return { ...newDraft(frozen, EDITS), expect: 'weather', ...fields };
}

test('an untouched set-up asks with the recorded settings', () => {
  const frozen = withParams({ temperature: 0.2, seed: 4 });
  const plan = planSchema.parse(planOf(frozen, draftFor(frozen)));
  expect(plan.arms).toEqual([frozen.arm, { ...frozen.arm, label: 'After', edits: EDITS }]);
});

test('the stand-in is sampled in every arm, also beside a real model', () => {
  const temperatures = (frozen: FrozenCall, fields?: Partial<Draft>) =>
    planOf(frozen, draftFor(frozen, fields)).arms.map(({ model }) => model.params?.temperature);
  const builtin = { api: 'builtin' } as const;
  expect(temperatures(frozenWith({ model: builtin }))).toEqual([0.7, 0.7]);
  expect(temperatures(frozenWith(), { variants: [{ edits: {}, model: builtin }] })).toEqual([
    undefined,
    0.7,
  ]);
});

test.each([
  { temperature: 0 },
  { top_k: 1 },
  { temperature: 0, top_p: 0, top_k: 1 },
  { tool_choice: { type: 'function', function: { name: 'search' } } },
  { tool_choice: 'none' },
])('%j voids the verdict until the offered fixes are taken', (params) => {
  const frozen = withParams(params);
  let draft = draftFor(frozen);
  for (const _setting of Object.keys(params)) {
    const plan = planOf(frozen, draft);
    expect(voidingReasons(plan)).toEqual([expect.any(String)]);
    draft = { ...draft, ...fixOf(planCaveats(plan)[0], plan, draft)?.change };
  }
  expect(planCaveats(planOf(frozen, draft))).toEqual([]);
});

test('a caveat voids only the verdicts that it makes meaningless', () => {
  const reasons = (frozen: FrozenCall, fields?: Partial<Draft>) =>
    voidingReasons(planOf(frozen, draftFor(frozen, fields)));
  expect(reasons(withParams({ tool_choice: 'required' }))).toEqual([null]);
  expect(reasons(withParams({ temperature: 0 }), { shuffle: true })).toEqual([null]);
  expect(reasons(frozenWith(), { variants: [{ edits: EDITS }, { edits: {} }] })).toEqual([
    null,
    'both arms sent the same request',
  ]);
});

test('arms are named for what sets them apart, and a template stays with its format', () => {
  const frozen = frozenWith({ format: 'react', template: 'Mine {tools}' });
  const armsOf = (variants: Draft['variants']) =>
    planOf(frozen, draftFor(frozen, { variants })).arms;
  const formats = withEveryFormat(frozen, [{ edits: {} }]) ?? [];
  expect(armsOf(formats).map(({ label, template }) => [label, template])).toEqual([
    ['ReAct', 'Mine {tools}'],
    ['Native tools', undefined],
    ['Structured chat', undefined],
  ]);
  expect(withEveryFormat(frozen, formats)).toBeNull();
  expect(withEveryFormat(frozen, Array(4).fill({ edits: EDITS }))).toBeNull();
  const mixed = armsOf([
    { edits: EDITS },
    { edits: {}, model: { ...MODEL, name: 'bigger' } },
    { edits: {}, system: 'Be brief.' },
  ]);
  expect(mixed.map(({ label }) => label)).toEqual(['Before', 'After B', 'bigger', 'After D']);
});

test.each<Partial<Draft>>([
  { expect: null, samples: 7, concurrency: 2, shuffle: true },
  { temperature: 1.2, leftOut: ['top_k'] },
  { model: { api: 'builtin' }, temperature: 0.7 },
  {
    variants: [
      { edits: EDITS, system: '' },
      { edits: {}, format: 'react' },
    ],
  },
  { variants: [{ edits: {}, model: { ...MODEL, params: { temperature: 1 } } }] },
])('trying again sets up the same plan: %j', (fields) => {
  const frozen = frozenWith({
    system: 'Help.',
    model: { ...MODEL, params: { temperature: 0.2, top_k: 1 } },
  });
  const plan = planOf(frozen, draftFor(frozen, fields));
  expect(planOf(frozen, draftOfPlan(frozen, JSON.parse(JSON.stringify(plan))))).toEqual(plan);
});

test("a trial on an agent's model does not accept the imported one", () => {
  const frozen = frozenWith({}, true);
  expect(Object.keys(problemsOf(frozen, draftFor(frozen)))).toEqual(['consent']);
  const plan = planOf(frozen, draftFor(frozen, { model: { api: 'builtin' } }));
  const again = draftOfPlan(frozen, plan);
  expect(problemsOf(frozen, again)).toEqual({});
  expect(Object.keys(problemsOf(frozen, { ...again, model: undefined }))).toEqual(['consent']);
});

test.each([{ samples: 0 }, { samples: 2.5 }, { concurrency: 33 }, { temperature: NaN }])(
  '%o is refused at its field',
  (fields) => {
    const frozen = frozenWith();
    expect(Object.keys(problemsOf(frozen, draftFor(frozen, fields)))).toEqual(Object.keys(fields));
  },
);

test('an edit reaches one tool only, whatever its name', () => {
  const all = [toolNamed('find', 'a'), toolNamed('find', 'b'), toolNamed('__proto__')];
  const undone = withToolEdit({ find: { hidden: true } }, all, all[0], {});
  const edits = withToolEdit(undone, all, all[2], { name: 'plain' });
  expect(all.map((tool) => editOf(tool, edits))).toEqual([{}, { hidden: true }, { name: 'plain' }]);
});
