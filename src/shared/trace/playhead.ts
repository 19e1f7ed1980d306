import type { TraceEvent } from './event.ts';
import type { Step } from './step.ts';

/** A moment of the trace in milliseconds since 1970, or null for its latest state. */
export type Playhead = number | null;

function hasHappened(at: number | null, playhead: Playhead): boolean {
  return playhead === null || at === null || at <= playhead;
}

function ownStateAt(step: Step, playhead: Playhead): Step | null {
  if (playhead === null) return step;
  if (!hasHappened(step.startedAt, playhead)) return null;
  if (step.endedAt !== null && step.endedAt <= playhead) return step;
  if (step.startedAt === null) return step;
  return {
    ...step,
    status: step.kind === 'approval' || step.kind === 'pause' ? 'waiting' : 'running',
    outcome: null,
    decision: null,
    activeAt: hasHappened(step.activeAt, playhead) ? step.activeAt : null,
    endedAt: null,
    usage: null,
    ...(step.source && { source: undefined }),
    retries: step.retries.filter(({ at }) => hasHappened(at, playhead)),
    progress: step.progress.filter(({ at }) => hasHappened(at, playhead)),
    findings: [],
  };
}

/** The step as it stood at the playhead, with the user's changes. Null if it had not begun. */
export function stepAt(step: Step, playhead: Playhead): Step | null {
  const state = ownStateAt(step, playhead);
  if (!state?.changes) return state;
  const changes = state.changes.filter(({ at }) => hasHappened(at, playhead));
  return Object.assign({ ...state, changes }, ...changes.map(({ shown }) => shown));
}

export function eventsAt<Event extends TraceEvent>(
  events: readonly Event[],
  playhead: Playhead,
): Event[] {
  return events.filter(({ at }) => hasHappened(at, playhead));
}
