import type { Playhead } from '../../shared/trace/playhead.ts';
import type { Step } from '../../shared/trace/step.ts';
import { countLeading } from './numbers.ts';

/** A time at which something changes, and the step that it changes. */
export interface Moment {
  atMs: number;
  step: string;
}

/** In order of time. Where steps change at the same time, the later step has the moment. */
export function momentsOf(steps: readonly Step[]): Moment[] {
  const stepByTime = new Map<number, string>();
  for (const { id, startedAt, activeAt, endedAt, retries, progress, changes = [] } of steps) {
    const marks = [...retries, ...progress, ...changes].map(({ at }) => at);
    for (const atMs of [startedAt, activeAt, ...marks, endedAt]) {
      if (atMs !== null) stepByTime.set(atMs, id);
    }
  }
  return Array.from(stepByTime, ([atMs, step]) => ({ atMs, step })).sort((a, b) => a.atMs - b.atMs);
}

export function momentAt(moments: readonly Moment[], atMs: number): Moment | undefined {
  return moments[countLeading(moments, (moment) => moment.atMs <= atMs) - 1];
}

export function momentBefore(moments: readonly Moment[], atMs: number): Moment | undefined {
  return moments[countLeading(moments, (moment) => moment.atMs < atMs) - 1];
}

export function momentAfter(moments: readonly Moment[], atMs: number): Moment | undefined {
  return moments[countLeading(moments, (moment) => moment.atMs <= atMs)];
}

/** A playhead that shows the same state, and that stands still between moments. */
export function settle(moments: readonly Moment[], playhead: Playhead): Playhead {
  return playhead === null ? null : (momentAt(moments, playhead)?.atMs ?? -Infinity);
}
