import type { FormatId, ToolEdit } from '../../shared/agent/agent.ts';
import type { ServerTool, ToolDefinition } from '../../shared/trace/tool.ts';

export interface ToolEditorProps {
  /** As its server defines it. */
  tool: ServerTool;
  /** Holds only what differs from the server's definition. */
  edit: ToolEdit;
  onChange: (edit: ToolEdit) => void;
  /** The other tools that the model is offered, with their own edits applied. */
  neighbours: readonly ToolDefinition[];
  /** The format whose exact text shows first. */
  format: FormatId;
}

export function ToolEditor(_props: ToolEditorProps) {
  return null;
}
