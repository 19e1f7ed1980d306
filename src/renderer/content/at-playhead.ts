import { useMemo } from 'react';
import type { EventType, TraceEvent } from '../../shared/trace/event.ts';
import { eventsAt, stepAt, type Playhead } from '../../shared/trace/playhead.ts';
import type { Step } from '../../shared/trace/step.ts';
import { atTappedTime } from '../../shared/trace/tapped.ts';
import { useStepEvents } from '../data/trace-queries.ts';
import { timesOf } from '../playback/moments.ts';
import { countLeading } from '../playback/numbers.ts';
import { usePacedPlayhead } from '../playback/use-paced-playhead.ts';
import { useView } from '../state/view.ts';

// The playhead moves every frame in playback. These hooks render only when it passes a change.

/** A playhead that shows the same of what happened at these times, and stands still between them. */
export function useLatestOf(times: readonly (number | null)[]): Playhead {
  const sorted = useMemo(
    () => Float64Array.from(times.filter((at) => at !== null)).sort(),
    [times],
  );
  return useView(({ playhead }) =>
    playhead === null
      ? null
      : (sorted[countLeading(sorted, (at) => at <= playhead) - 1] ?? -Infinity),
  );
}

export function useStepAt(step: Step): Step | null {
  const moment = useLatestOf(useMemo(() => timesOf(step), [step]));
  return useMemo(() => stepAt(step, moment), [step, moment]);
}

/** The steps that had begun. On a large trace they lag while the playhead moves. */
export function useStepsAt(steps: readonly Step[]): Step[] {
  const moment = usePacedPlayhead(steps);
  return useMemo(
    () => steps.map((step) => stepAt(step, moment)).filter((step) => step !== null),
    [steps, moment],
  );
}

export function useEventsAt<Event extends TraceEvent>(events: readonly Event[] | undefined) {
  const moment = useLatestOf(useMemo(() => events?.map(({ at }) => at) ?? [], [events]));
  return useMemo(() => events && eventsAt(events, moment), [events, moment]);
}

export function useStepEventsAt<Type extends EventType>(
  traceId: string,
  step: Step,
  types: readonly Type[],
) {
  const { data, error } = useStepEvents(traceId, step, types);
  const tappedEnd = step.tap?.endedAt ?? null;
  const timed = useMemo(
    () => (tappedEnd === null ? data : data?.map((event) => atTappedTime(event, tappedEnd))),
    [data, tappedEnd],
  );
  return { data: useEventsAt(timed), error };
}
