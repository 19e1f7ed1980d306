import { formatDuration } from '../../shared/text.ts';
import type { Step } from '../../shared/trace/step.ts';

/** Nothing for a step that is open, has no recorded times, or takes no time. */
export function StepDuration({ step: { kind, startedAt, endedAt } }: { step: Step }) {
  if (kind === 'user' || startedAt === null || endedAt === null) return null;
  return <span className="step-duration numeric">{formatDuration(endedAt - startedAt)}</span>;
}
