import type { Step } from '../../shared/trace/step.ts';
import type { TraceSummary } from '../../shared/trace/summary.ts';

/** What each pane of a trace is given: its latest state. The playhead is in `useView`. */
export interface PaneProps {
  trace: TraceSummary;
  steps: readonly Step[];
}
