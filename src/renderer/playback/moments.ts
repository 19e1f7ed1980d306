import type { Playhead } from '../../shared/trace/playhead.ts';
import { perSteps } from '../../shared/trace/step-index.ts';
import type { Step } from '../../shared/trace/step.ts';
import { countLeading } from './numbers.ts';

/** A time at which something changes, and the step that it changes. */
export interface Moment {
  atMs: number;
  step: string;
  /** That step's place among the steps. */
  position: number;
}

/** The times at which a step changes, in no order. Null is a time that is not known. */
export function timesOf(step: Step): (number | null)[] {
  const times = [step.startedAt, step.activeAt, step.endedAt];
  for (const { at } of step.retries) times.push(at);
  for (const { at } of step.progress) times.push(at);
  for (const { at } of step.changes ?? []) times.push(at);
  return times;
}

/** In order of time, and then of the steps. As a run grows, only the steps that changed are read. */
export const momentsOf = perSteps<readonly Moment[]>((steps, earlier) => {
  const isSame = (position: number) => steps[position] === earlier?.steps[position];
  const moments = earlier?.value.filter(({ position }) => isSame(position)) ?? [];
  steps.forEach((step, position) => {
    if (isSame(position)) return;
    let previousMs: number | null = null;
    for (const atMs of timesOf(step)) {
      if (atMs === null || atMs === previousMs) continue;
      moments.push({ atMs, step: step.id, position });
      previousMs = atMs;
    }
  });
  return moments.sort((a, b) => a.atMs - b.atMs || a.position - b.position);
});

/** How many have come by this time. */
export function countMoments(moments: readonly Moment[], atMs: number): number {
  return countLeading(moments, (moment) => moment.atMs <= atMs);
}

/** Where steps change at the same time, the later step has the moment. */
export function momentAt(moments: readonly Moment[], atMs: number): Moment | undefined {
  return moments[countMoments(moments, atMs) - 1];
}

export function momentBefore(moments: readonly Moment[], atMs: number): Moment | undefined {
  return moments[countLeading(moments, (moment) => moment.atMs < atMs) - 1];
}

export function momentAfter(moments: readonly Moment[], atMs: number): Moment | undefined {
  return moments[countMoments(moments, atMs)];
}

/** A playhead that shows the same state, and that stands still between moments. */
export function settle(moments: readonly Moment[], playhead: Playhead): Playhead {
  return playhead === null ? null : (momentAt(moments, playhead)?.atMs ?? -Infinity);
}
