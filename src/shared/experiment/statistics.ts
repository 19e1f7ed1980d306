import type { Verdict } from './record.ts';

export interface Interval {
  value: number;
  low: number;
  high: number;
}

export interface Count {
  passed: number;
  answered: number;
}

/** Normal quantiles for 1 to 5 two-sided comparisons that share a 5% risk (Bonferroni). */
const Z_BY_COMPARISONS = [1.959964, 2.241403, 2.39398, 2.497705, 2.575829] as const;
const Z_95 = Z_BY_COMPARISONS[0];

export function zFor(comparisons: number): number {
  const z = Z_BY_COMPARISONS[Math.max(1, comparisons) - 1];
  if (z === undefined) throw new RangeError(`No quantile is known for ${comparisons} comparisons.`);
  return z;
}

export function mean(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

function scoreBound(rate: number, size: number, z: number): number {
  const spread = z * Math.sqrt((rate * (1 - rate)) / size + z ** 2 / (4 * size ** 2));
  return (rate + z ** 2 / (2 * size) + spread) / (1 + z ** 2 / size);
}

/** `slack` moves the rate outwards before each bound is taken: the continuity correction. */
function scoreInterval(rate: number, size: number, z: number, slack: number): Interval {
  return {
    value: rate,
    low: rate - slack <= 0 ? 0 : scoreBound(rate - slack, size, -z),
    high: rate + slack >= 1 ? 1 : scoreBound(rate + slack, size, z),
  };
}

/** The 95% Wilson score interval of a rate that was seen in `size` independent tries. */
export function wilson(rate: number, size: number): Interval {
  return scoreInterval(rate, size, Z_95, 0);
}

/**
 * After minus before, for independent samples: Newcombe's (1998) hybrid score interval. Without
 * its continuity correction, equal arms of some sizes would get a verdict 8% of the time.
 */
export function independentDifference(before: Count, after: Count, z: number = Z_95): Interval {
  const corrected = ({ passed, answered }: Count) =>
    scoreInterval(passed / answered, answered, z, 1 / (2 * answered));
  const from = corrected(before);
  const to = corrected(after);
  const value = to.value - from.value;
  return {
    value,
    low: value - Math.hypot(to.value - to.low, from.high - from.value),
    high: value + Math.hypot(to.high - to.value, from.value - from.low),
  };
}

/**
 * The mean of per-case changes in pass rate, so that repeats of a case count as one case. This is
 * Bonett and Price's (2012) interval, which adds one fixed and one broken case, with a continuity
 * correction.
 */
export function pairedDifference(changes: readonly number[], z: number = Z_95): Interval {
  const padded = [...changes, 1, -1];
  const centre = mean(padded);
  const variance = mean(padded.map((change) => (change - centre) ** 2));
  const reach = z * Math.sqrt(variance / padded.length) + 1 / (2 * changes.length);
  return {
    value: mean(changes),
    low: Math.max(-1, centre - reach),
    high: Math.min(1, centre + reach),
  };
}

export function verdictOf(difference: Interval | null): Verdict {
  if (difference && difference.low > 0) return 'better';
  return difference && difference.high < 0 ? 'worse' : 'unclear';
}
