import type { Plan } from '../experiment/plan.ts';
import type { Sample } from '../experiment/record.ts';
import { resultsOf, tally } from '../experiment/results.ts';
import type { Gain } from './suggestion.ts';

/** The second arm against the first, paired by case. Null when no case has an answer in both. */
export function gainOf(
  plan: Pick<Plan, 'cases' | 'arms'>,
  samples: readonly Sample[],
  tool: string,
): Gain | null {
  const { arms, comparisons } = resultsOf(plan, samples);
  const [before, after] = arms.map(({ passed, answered, rate }, arm) => {
    const own = tally(
      samples.filter((sample) => sample.arm === arm && plan.cases[sample.case]?.expect === tool),
    );
    return rate && { passed, answered, rate, own: { passed: own.passed, answered: own.answered } };
  });
  const [comparison] = comparisons;
  if (!before || !after || !comparison?.difference) return null;
  const { difference, verdict, fixed, broken } = comparison;
  const labels = (indexes: number[]) => indexes.map((index) => plan.cases[index]?.label ?? '');
  return { before, after, difference, verdict, fixed: labels(fixed), broken: labels(broken) };
}
