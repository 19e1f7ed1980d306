import { useMemo } from 'react';
import type { Step } from '../../shared/trace/step.ts';
import { useStepAt, useStepsAt } from '../content/at-playhead.ts';
import { stateAt, type StepState } from '../playback/step-tree.ts';

/** What can hold a call: its approval, and the pauses at it or at the calls beside it. */
export function approvalsOf({ id, kind, parent }: Step, steps: readonly Step[]): Step[] {
  if (kind !== 'tool') return [];
  const turn = new Set<string | null>(
    steps.filter((step) => step.kind === 'tool' && step.parent === parent).map((step) => step.id),
  );
  return [
    ...steps.filter((step) => step.kind === 'approval' && step.parent === id),
    ...steps.filter((step) => step.kind === 'pause' && turn.has(step.parent)),
  ];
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
