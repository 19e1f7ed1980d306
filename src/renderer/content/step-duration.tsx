import { formatDuration } from '../../shared/text.ts';
import { durationMsOf, type Step } from '../../shared/trace/step.ts';

/** Nothing for a step that is open, has no recorded times, or takes no time. */
export function StepDuration({ step }: { step: Step }) {
  const durationMs = durationMsOf(step);
  if (durationMs === null) return null;
  return <span className="step-duration numeric">{formatDuration(durationMs)}</span>;
}
