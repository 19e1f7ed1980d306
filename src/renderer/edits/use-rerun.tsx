import type { OfferedTool } from '../../shared/trace/tool.ts';
import type { PaneProps } from '../state/pane.ts';

export function useRerun(_pane: PaneProps) {
  return { editTool(_tool: OfferedTool) {}, runAgain() {}, starting: false, dialog: null };
}
