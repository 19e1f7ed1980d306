import { setTimeout as sleep } from 'node:timers/promises';

export async function timed<Result>(work: () => Promise<Result>): Promise<[Result, ms: number]> {
  const startedAt = performance.now();
  const result = await work();
  return [result, performance.now() - startedAt];
}

export function quantile(figures: readonly number[], share: number): number {
  const at = Math.min(figures.length - 1, Math.floor(figures.length * share));
  const figure = figures.toSorted((a, b) => a - b)[at];
  if (figure === undefined) throw new Error('Nothing was measured.');
  return figure;
}

export const median = (figures: readonly number[]) => quantile(figures, 0.5);

/** Whether to repeat a measure: until there are `count` times, or they add up to ten seconds. */
export const wantsMore = (times: readonly number[], count: number) =>
  times.length < count && times.reduce((sum, ms) => sum + ms, 0) < 10_000;

/** Asks until the answer is yes, or returns false once `limitMs` has passed. */
export async function until(
  isDone: () => Promise<boolean>,
  limitMs: number,
  pauseMs = 20,
): Promise<boolean> {
  const startedAt = performance.now();
  while (!(await isDone())) {
    const waitedMs = performance.now() - startedAt;
    if (waitedMs > limitMs) return false;
    // Ever less often, so that asking does not slow long work.
    await sleep(Math.max(pauseMs, waitedMs / 50));
  }
  return true;
}
