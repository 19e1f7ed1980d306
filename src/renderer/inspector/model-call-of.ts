import type { Step } from '../../shared/trace/step.ts';

/** A model call itself, or the one that asked for a tool call. */
export function modelCallOf(step: Step, steps: readonly Step[]): Step | undefined {
  if (step.kind === 'model') return step;
  return steps.find(({ id, kind }) => id === step.parent && kind === 'model');
}
