import { stepById } from '../../shared/trace/step-index.ts';
import type { Step } from '../../shared/trace/step.ts';

/** A model call itself, or the one that asked for a tool call. */
export function modelCallOf(step: Step, steps: readonly Step[]): Step | undefined {
  if (step.kind === 'model') return step;
  const parent = stepById(steps, step.parent);
  return parent?.kind === 'model' ? parent : undefined;
}
