import type { Step } from '../../shared/trace/step.ts';
import { isLive, type TraceSummary } from '../../shared/trace/summary.ts';
import { openPause } from '../playback/step-tree.ts';

function hasError(step: Step): boolean {
  return step.status === 'error' || step.findings.some(({ severity }) => severity === 'error');
}

const hasWarning = ({ findings }: Step) => findings.some(({ severity }) => severity === 'warning');

/**
 * The step to show when the user has picked none. Undefined shows the whole trace. One who has
 * watched the run wants its answer, and is taken back only for an error.
 */
export function openingStep(
  steps: readonly Step[],
  trace: TraceSummary,
  wasWatched: boolean,
): Step | undefined {
  if (isLive(trace)) return openPause(steps) ?? steps.at(-1);
  const failed = steps.find(hasError);
  const ofRun = trace.runFindings.find(({ severity }) => severity === 'error');
  if (!failed && ofRun) return steps.find(({ id }) => id === ofRun.evidence?.[0]?.step);
  const flagged = failed ?? (wasWatched ? undefined : steps.find(hasWarning));
  return flagged ?? steps.findLast(({ kind }) => kind === 'model') ?? steps.at(-1);
}
