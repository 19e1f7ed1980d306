import { remember } from '../inspector/preferences.ts';
import { hoverStep, selectStep } from '../state/view.ts';

/** Selects a step, or the whole trace, on the inspector's tab that has its findings. */
export function showStep(step: string | null): void {
  remember('trace', 'overview');
  remember('tool', 'overview');
  remember('discovery', 'tools');
  remember('model', 'decision');
  hoverStep(null);
  selectStep(step);
}
