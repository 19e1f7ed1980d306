import { useMemo } from 'react';
import type { Step } from '../../shared/trace/step.ts';
import { useStepAt, useStepsAt } from '../content/at-playhead.ts';
import { rowOf, stateAt, type StepState } from '../playback/step-tree.ts';

/** What can hold a call: its approval, and the pauses at it or at the calls beside it. */
export function approvalsOf({ id, kind }: Step, steps: readonly Step[]): Step[] {
  const row = kind === 'tool' ? rowOf(steps, id) : undefined;
  if (!row) return [];
  return [
    ...new Set([
      ...row.waits.filter((wait) => wait.kind === 'approval'),
      ...(row.turnPauses ?? row.waits),
    ]),
  ];
}

/** The step, shown as waiting while one of these approvals holds it. */
export function heldBy(step: Step, approvals: Step[]): StepState {
  return stateAt({ step, waits: approvals }, null) ?? step;
}

/** The step at the playhead, in the state that the graph and the timeline show. */
export function useStateAt(step: Step, steps: readonly Step[]): StepState | null {
  const now = useStepAt(step);
  const approvals = useStepsAt(useMemo(() => approvalsOf(step, steps), [step, steps]));
  return useMemo(() => now && heldBy(now, approvals), [now, approvals]);
}
