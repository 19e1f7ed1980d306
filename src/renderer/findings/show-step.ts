import type { Step } from '../../shared/trace/step.ts';
import { kindLabel } from '../inspector/panel.tsx';
import { remember } from '../inspector/preferences.ts';
import { hoverStep, selectStep } from '../state/view.ts';

export function stepName(step: Step, steps: readonly Step[]): string {
  return step.kind === 'model' ? kindLabel(step, steps) : step.label;
}

/** Selects a step, or the whole trace, on the inspector's tab that has its findings. */
export function showStep(step: string | null): void {
  remember('trace', 'overview');
  remember('tool', 'overview');
  remember('discovery', 'tools');
  remember('model', 'decision');
  hoverStep(null);
  selectStep(step);
}
