import { useMemo } from 'react';
import { turnsOf, type Turn } from '../../shared/compare/align-runs.ts';
import { eventsOfType, type EventOf, type Recorded } from '../../shared/trace/event.ts';
import type { TraceSummary } from '../../shared/trace/summary.ts';
import { useSteps, useTraceEvents, type Loaded } from '../data/trace-queries.ts';
import type { PaneProps } from '../state/pane.ts';

/** One side of a comparison. */
export interface Run extends PaneProps {
  turns: Turn[];
  /** The settings, once for each message. */
  starts: Recorded<EventOf<'run.started'>>[];
}

export interface Sides {
  before: Run;
  after: Run;
}

export const SIDES = ['before', 'after'] as const;

export function useRun(trace: TraceSummary): Loaded<Run> {
  const steps = useSteps(trace);
  const events = useTraceEvents(trace, ['run.started', 'user.message', 'model.ended']);
  const data = useMemo(
    () =>
      steps.data &&
      events.data && {
        trace,
        steps: steps.data,
        turns: turnsOf(steps.data, events.data),
        starts: eventsOfType(events.data, 'run.started'),
      },
    [trace, steps.data, events.data],
  );
  return { data, error: steps.error ?? events.error };
}
