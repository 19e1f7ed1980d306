import { ordinalOf, stepById } from '../trace/step-index.ts';
import type { Step } from '../trace/step.ts';

function callNumber(id: string | null, steps: readonly Step[]): number {
  return stepById(steps, id)?.kind === 'model' ? ordinalOf(steps, id) : 0;
}

export function stepName(step: Step, steps: readonly Step[]): string {
  return step.kind === 'model' ? `Model call ${callNumber(step.id, steps)}` : step.label;
}

/** Tells a tool call from its repeats, which have the same label. */
export function fullStepName(step: Step, steps: readonly Step[]): string {
  const asker = step.kind === 'tool' ? callNumber(step.parent, steps) : 0;
  return asker > 0 ? `${step.label} from model call ${asker}` : stepName(step, steps);
}
