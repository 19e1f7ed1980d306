import type { Step } from '../../shared/trace/step.ts';
import type { OfferedTool } from '../../shared/trace/tool.ts';
import type { PaneProps } from '../state/pane.ts';

export type EditTool = ((tool: OfferedTool) => void) | undefined;

export interface StepViewProps extends PaneProps {
  /** As it stood at the playhead. */
  step: Step;
  onEditTool: EditTool;
}
