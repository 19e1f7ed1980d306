import type { Step } from '../../shared/trace/step.ts';

function hasError(step: Step): boolean {
  return step.status === 'error' || step.findings.some(({ severity }) => severity === 'error');
}

/** The step to show when the user has picked none. */
export function openingStep(steps: readonly Step[], live: boolean): Step | undefined {
  if (live) return steps.at(-1);
  return steps.find(hasError) ?? steps.findLast(({ kind }) => kind === 'model') ?? steps.at(-1);
}
