import { useMemo } from 'react';
import type { Step } from '../../shared/trace/step.ts';
import { useStepAt, useStepsAt } from '../content/at-playhead.ts';
import { isWait, stateAt, type StepState } from '../playback/step-tree.ts';

/** Its approval, and the pauses at it. */
export function approvalsOf({ id }: Step, steps: readonly Step[]): Step[] {
  return steps.filter((step) => step.parent === id && isWait(step));
}

/** The step, shown as waiting while one of these approvals holds it. */
export function heldBy(step: Step, approvals: Step[]): StepState {
  return stateAt({ step, children: approvals, depth: 0, callNumber: null }, null) ?? step;
}

/** The step at the playhead, in the state that the graph and the timeline show. */
export function useStateAt(step: Step, steps: readonly Step[]): StepState | null {
  const now = useStepAt(step);
  const approvals = useStepsAt(useMemo(() => approvalsOf(step, steps), [step, steps]));
  return useMemo(() => now && heldBy(now, approvals), [now, approvals]);
}
