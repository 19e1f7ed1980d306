import type { Interval } from './statistics.ts';

export function formatPercent(rate: number): string {
  const rounded = Math.round(rate * 100);
  // "100%" must mean all, and "0%" none.
  if (rounded === 100 && rate < 1) return '>99%';
  return rounded === 0 && rate > 0 ? '<1%' : `${rounded}%`;
}

/** Such as `85% (64–95%)`. */
export function formatRate({ value, low, high }: Interval): string {
  return `${formatPercent(value)} (${Math.round(low * 100)}–${Math.round(high * 100)}%)`;
}

/** A change in a rate as percentage points, such as `+35`. A small one keeps its sign. */
export function formatPoints(change: number): string {
  const size = Math.abs(change * 100);
  if (size < 1e-9) return '0';
  return `${change > 0 ? '+' : '−'}${size < 0.95 ? Math.max(0.1, size).toFixed(1) : Math.round(size)}`;
}

/** Such as `+35 points (+8 to +57)`. */
export function formatDifference({ value, low, high }: Interval): string {
  return `${formatPoints(value)} points (${formatPoints(low)} to ${formatPoints(high)})`;
}
