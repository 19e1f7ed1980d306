import { useMemo } from 'react';
import type { Step } from '../../shared/trace/step.ts';
import { useStepAt, useStepsAt } from '../content/at-playhead.ts';
import { stateAt } from '../playback/step-tree.ts';

export function approvalsOf({ id }: Step, steps: readonly Step[]): Step[] {
  return steps.filter(({ parent, kind }) => parent === id && kind === 'approval');
}

/** The step, shown as waiting while one of these approvals holds it. */
export function heldBy(step: Step, approvals: Step[]): Step {
  return stateAt({ step, children: approvals, depth: 0, callNumber: null }, null) ?? step;
}

/** The step at the playhead, in the state that the graph and the timeline show. */
export function useStateAt(step: Step, steps: readonly Step[]): Step | null {
  const now = useStepAt(step);
  const approvals = useStepsAt(useMemo(() => approvalsOf(step, steps), [step, steps]));
  return useMemo(() => now && heldBy(now, approvals), [now, approvals]);
}
