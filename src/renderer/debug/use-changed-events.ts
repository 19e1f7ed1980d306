import { useMemo } from 'react';
import { eventsOfType, type EventType } from '../../shared/trace/event.ts';
import type { Step } from '../../shared/trace/step.ts';
import { useStepEventsAt } from '../content/at-playhead.ts';
import { withChanges } from './changed-events.ts';

/** A step's events at the playhead, with the user's changes until then in place of the originals. */
export function useChangedEventsAt<Type extends EventType>(
  traceId: string,
  step: Step,
  types: readonly Type[],
) {
  const { data, error } = useStepEventsAt(traceId, step, [...types, 'step.changed']);
  const changed = useMemo(() => data && withChanges(data), [data]);
  return { data: changed && eventsOfType(changed, ...types), error };
}
