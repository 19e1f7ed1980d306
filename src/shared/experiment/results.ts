import { voidingReasons } from './caveats.ts';
import type { Plan } from './plan.ts';
import type { Outcome, Sample, Verdict } from './record.ts';
import {
  independentDifference,
  mean,
  pairedDifference,
  verdictOf,
  wilson,
  zFor,
  type Count,
  type Interval,
} from './statistics.ts';
import { NO_CALL, UNPARSED } from './tool-keys.ts';

export interface ChoiceCount {
  choice: string;
  count: number;
}

export interface Tally extends Count {
  /** Requests that got no whole reply. They are in no other figure. */
  failed: number;
  /** Most frequent first. */
  choices: ChoiceCount[];
  unparsed: number;
  repaired: number;
  validArguments: number;
  invalidArguments: number;
  /** Means of what the server reported. Null when it reported nothing. */
  inputTokens: number | null;
  outputTokens: number | null;
}

export interface ArmResult extends Tally {
  /** Null until a request is answered. With several cases, its width follows their number. */
  rate: Interval | null;
  cases: Tally[];
}

export interface Comparison {
  /** Compared with arm 0. */
  arm: number;
  /** In pass rate. Null while no case has an answer in both arms. */
  difference: Interval | null;
  verdict: Verdict;
  /** Cases that went from failing to passing, and back. A case passes when most samples do. */
  fixed: number[];
  broken: number[];
}

export interface Results {
  arms: ArmResult[];
  comparisons: Comparison[];
}

type Shape = Pick<Plan, 'cases' | 'arms'>;

function countChoices(samples: readonly Sample[]): ChoiceCount[] {
  const counts = new Map<string, number>();
  for (const { choice } of samples) {
    if (choice !== null) counts.set(choice, (counts.get(choice) ?? 0) + 1);
  }
  return [...counts]
    .map(([choice, count]) => ({ choice, count }))
    .toSorted((a, b) => b.count - a.count || (a.choice < b.choice ? -1 : 1));
}

export function tally(samples: readonly Sample[]): Tally {
  const count = (holds: (sample: Sample) => boolean) => samples.filter(holds).length;
  const usages = samples.flatMap(({ usage }) => usage ?? []);
  const failed = count(({ choice }) => choice === null);
  return {
    answered: samples.length - failed,
    failed,
    passed: count(({ passed }) => passed),
    choices: countChoices(samples),
    unparsed: count(({ choice }) => choice === UNPARSED),
    repaired: count(({ repaired }) => repaired),
    validArguments: count(({ argumentsValid }) => argumentsValid === true),
    invalidArguments: count(({ argumentsValid }) => argumentsValid === false),
    inputTokens: usages.length > 0 ? mean(usages.map((usage) => usage.inputTokens)) : null,
    outputTokens: usages.length > 0 ? mean(usages.map((usage) => usage.outputTokens)) : null,
  };
}

const rateOf = ({ passed, answered }: Count) => passed / answered;

function armResult({ cases }: Shape, samples: readonly Sample[]): ArmResult {
  const byCase = cases.map((): Sample[] => []);
  for (const sample of samples) byCase[sample.case]?.push(sample);
  const tallies = byCase.map(tally);
  const whole = tally(samples);
  const size =
    cases.length === 1 ? whole.answered : tallies.filter(({ answered }) => answered > 0).length;
  return { ...whole, rate: size > 0 ? wilson(rateOf(whole), size) : null, cases: tallies };
}

function compare(before: ArmResult, after: ArmResult, z: number): Omit<Comparison, 'arm'> {
  const pairs = before.cases.flatMap((from, index) => {
    const to = after.cases[index];
    return to?.answered && from.answered ? [{ index, from: rateOf(from), to: rateOf(to) }] : [];
  });
  const changes = pairs.map(({ from, to }) => to - from);
  const measure = () =>
    before.cases.length === 1
      ? independentDifference(before, after, z)
      : pairedDifference(changes, z);
  const difference = pairs.length > 0 ? measure() : null;
  return {
    difference,
    verdict: verdictOf(difference),
    fixed: pairs.filter(({ from, to }) => from <= 0.5 && to > 0.5).map(({ index }) => index),
    broken: pairs.filter(({ from, to }) => from > 0.5 && to <= 0.5).map(({ index }) => index),
  };
}

export function resultsOf(plan: Shape, samples: readonly Sample[]): Results {
  const arms = plan.arms.map((_arm, index) =>
    armResult(
      plan,
      samples.filter(({ arm }) => arm === index),
    ),
  );
  const [baseline, ...others] = arms;
  const comparisons = baseline
    ? others.map((other, index) => ({
        arm: index + 1,
        ...compare(baseline, other, zFor(others.length)),
      }))
    : [];
  return { arms, comparisons };
}

export function outcomeOf(plan: Plan, samples: readonly Sample[]): Outcome {
  const { arms, comparisons } = resultsOf(plan, samples);
  return {
    arms: arms.map(({ passed, answered }, index) => ({
      label: plan.arms[index]?.label ?? '',
      passed,
      answered,
    })),
    verdicts: comparisons.map(({ verdict }) => verdict),
    voidedBy: voidingReasons(plan),
  };
}

export interface ConfusionRow {
  /** A tool's key, or `(none)`. */
  expected: string;
  choices: ChoiceCount[];
}

/** What one arm chose, for each thing that a case expects. */
export function confusionOf(plan: Shape, samples: readonly Sample[], arm: number): ConfusionRow[] {
  const expectedBy = plan.cases.map(({ expect }) => expect ?? NO_CALL);
  const rows = new Map(expectedBy.map((expected): [string, Sample[]] => [expected, []]));
  for (const sample of samples) {
    if (sample.arm === arm) rows.get(expectedBy[sample.case] ?? '')?.push(sample);
  }
  return [...rows].map(([expected, own]) => ({ expected, choices: countChoices(own) }));
}
