import { InputError } from '../errors.ts';
import type { EventType, Recorded } from '../trace/event.ts';
import type { Step } from '../trace/step.ts';

export const FORK_POINT_EVENT_TYPES: readonly EventType[] = [
  'run.started',
  'run.ended',
  'user.message',
  'model.started',
  'model.ended',
];

/** Which of a trace's events a fork takes along. */
export interface ForkPoint {
  step: string;
  /** Those before this `seq`... */
  beforeSeq: number;
  /** ...except the events of these steps, which are done again. */
  without: string[];
}

function isBoundary(event: Recorded): boolean {
  return event.type === 'run.started' ? event.cause !== 'change' : event.type !== 'model.ended';
}

/** An approval or a pause stands for the call that it held up. */
export function anchorOf(steps: readonly Step[], id: string): Step {
  const step = steps.find((candidate) => candidate.id === id);
  if (!step) throw new InputError('The trace has no such step.');
  const isWait = step.kind === 'approval' || step.kind === 'pause';
  return isWait && step.parent !== null ? anchorOf(steps, step.parent) : step;
}

/**
 * `keepsStep` takes the step along, so that its reply or result can be changed. Otherwise it is
 * done again. A user's message is always kept, and so are the calls beside a tool call.
 */
export function forkPointAt(
  steps: readonly Step[],
  events: readonly Recorded[],
  stepId: string,
  keepsStep: boolean,
): ForkPoint {
  const { id, kind, firstSeq } = anchorOf(steps, stepId);
  if (kind === 'tool') {
    const next = events.find((event) => event.seq > firstSeq && isBoundary(event));
    const waits = steps.filter(({ parent }) => parent === id).map((step) => step.id);
    return {
      step: id,
      beforeSeq: next?.seq ?? Math.max(...steps.map(({ lastSeq }) => lastSeq)) + 1,
      without: keepsStep ? [] : [id, ...waits],
    };
  }
  const ended = events.find((event) => event.type === 'model.ended' && event.step === id);
  const lastKept = kind === 'user' ? firstSeq : keepsStep && ended ? ended.seq : firstSeq - 1;
  return { step: id, beforeSeq: lastKept + 1, without: [] };
}

export function isInherited({ beforeSeq, without }: ForkPoint, event: Recorded): boolean {
  const isRedone = 'step' in event && event.step !== null && without.includes(event.step);
  return event.seq < beforeSeq && event.type !== 'trace.forked' && !isRedone;
}
