import { describe, expect, test } from 'vitest';
import { seededRandom, type Random } from './random.ts';
import type { Sample, Slot } from './record.ts';
import { confusionOf, resultsOf } from './results.ts';
import { schedule } from './schedule.ts';
import { independentDifference, verdictOf, wilson } from './statistics.ts';
import { armWith, caseFor, planWith } from './testing/plans.ts';
import { formatDifference, formatPercent, formatRate } from './wording.ts';

const count = (passed: number, answered: number) => ({ passed, answered });
const rounded = ({ low, high }: { low: number; high: number }) =>
  [low, high].map((bound) => Number(bound.toFixed(4)));

function sampleAt(slot: Slot, choice: string | null, expected = 'weather'): Sample {
  const rest = { argumentsValid: null, repaired: false, label: '', usage: null };
  return { ...slot, ...rest, choice, passed: choice === expected, durationMs: 0, retries: 0 };
}

// The worked examples of Newcombe's two papers in Statistics in Medicine 17 (1998).
test.each([
  [81, 263, [0.2553, 0.3662]],
  [15, 148, [0.0624, 0.1605]],
  [0, 20, [0, 0.1611]],
  [1, 29, [0.0061, 0.1718]],
])('the Wilson interval of %i in %i', (passed, size, bounds) => {
  expect(rounded(wilson(passed / size, size))).toEqual(bounds);
});

test.each([
  [count(48, 80), count(56, 70), [0.0428, 0.3422]],
  [count(3, 10), count(9, 10), [0.1013, 0.8387]],
  [count(0, 10), count(10, 10), [0.5128, 1]],
])('the interval on the difference from %j to %j', (before, after, bounds) => {
  expect(rounded(independentDifference(before, after))).toEqual(bounds);
});

describe('how often a verdict is given', () => {
  const ROUNDS = 1000;

  function verdictRate(plan: ReturnType<typeof planWith>, chances: (random: Random) => number[][]) {
    const random = seededRandom(7);
    const slots = [...schedule(plan)];
    let verdicts = 0;
    for (let round = 0; round < ROUNDS; round++) {
      const chance = chances(random);
      const samples = slots.map((slot) =>
        sampleAt(slot, random() < chance[slot.case][slot.arm] ? 'weather' : 'search'),
      );
      const { comparisons } = resultsOf(plan, samples);
      if (comparisons.some(({ verdict }) => verdict !== 'unclear')) verdicts++;
    }
    return verdicts / ROUNDS;
  }

  test.each([3, 5, 10, 20, 50])('equal arms of %i samples: at most 1 in 20', (samples) => {
    for (const chance of [0.1, 0.3, 0.5, 0.9]) {
      const rate = verdictRate(planWith({ samples }), () => [[chance, chance]]);
      expect(rate).toBeLessThanOrEqual(0.05);
    }
  });

  test('equal arms, exactly, for every size up to 60: at most 5%', () => {
    for (let size = 1; size <= 60; size++) {
      const odds = [0.5 ** size];
      for (let k = 1; k <= size; k++) odds.push((odds[k - 1] * (size - k + 1)) / k);
      const risks = odds.flatMap((first, a) =>
        odds.map((second, b) =>
          verdictOf(independentDifference(count(a, size), count(b, size))) === 'unclear'
            ? 0
            : first * second,
        ),
      );
      expect(risks.reduce((sum, risk) => sum + risk)).toBeLessThanOrEqual(0.05);
    }
  });

  test('six equal arms: at most 5% for any verdict among them', () => {
    const arms = Array.from({ length: 6 }, () => armWith());
    expect(verdictRate(planWith({ arms }), () => [arms.map(() => 0.5)])).toBeLessThanOrEqual(0.05);
  });

  test.each([6, 12, 30])('%i cases that an edit helps and harms alike: at most 1 in 20', (size) => {
    // Counting the repeats of a case as independent would give a verdict far more often here.
    const cases = Array.from({ length: size }, () => caseFor('weather'));
    const rate = verdictRate(planWith({ cases, samples: 4 }), (random) =>
      cases.map(() => [random(), random()].map((draw) => (draw < 0.5 ? 0.02 : 0.98))),
    );
    expect(rate).toBeLessThanOrEqual(0.05);
  });

  test('a change from 30% to 85% is found in 20 samples nine times in ten', () => {
    expect(verdictRate(planWith(), () => [[0.3, 0.85]])).toBeGreaterThan(0.9);
  });
});

test('failed requests are in no rate, and cases are compared in pairs', () => {
  const expected = ['weather', 'weather', 'search', 'search'];
  const plan = planWith({ cases: expected.map((name) => caseFor(name)), samples: 1 });
  const chosen = [
    ['search', 'weather'],
    [null, 'weather'],
    ['search', 'weather'],
    ['search', 'search'],
  ];
  const samples = [...schedule(plan)].map((slot) =>
    sampleAt(slot, chosen[slot.case][slot.arm], expected[slot.case]),
  );
  const { arms, comparisons } = resultsOf(plan, samples);
  expect(arms[0]).toMatchObject({ answered: 3, failed: 1, passed: 2, rate: { value: 2 / 3 } });
  expect(arms[0].choices).toEqual([{ choice: 'search', count: 3 }]);
  expect(comparisons).toMatchObject([
    { difference: { value: 0 }, verdict: 'unclear', fixed: [0], broken: [2] },
  ]);
  expect(confusionOf(plan, samples, 1)[1]).toEqual({
    expected: 'search',
    choices: [
      { choice: 'search', count: 1 },
      { choice: 'weather', count: 1 },
    ],
  });
  expect(resultsOf(plan, []).comparisons).toMatchObject([{ difference: null, verdict: 'unclear' }]);
});

test('figures never round to all, none or no change', () => {
  expect([0, 0.004, 0.996, 1].map(formatPercent)).toEqual(['0%', '<1%', '>99%', '100%']);
  expect(formatRate(wilson(0.85, 20))).toBe('85% (64–95%)');
  expect(formatDifference({ value: 0, low: -0.0001, high: 0.35 })).toBe('0 points (−0.1 to +35)');
});
