import type { Edits, ToolEdit } from '../../shared/agent/agent.ts';
import { editOver, isEmptyEdit, trimEdit } from '../../shared/agent/apply-edit.ts';
import { editKeyOf, editOf } from '../../shared/agent/offer-tools.ts';
import type { ServerTool } from '../../shared/trace/tool.ts';

/** All the edits, with this one tool's replaced. A namesake on another server keeps its own. */
export function withToolEdit(
  tools: readonly ServerTool[],
  edits: Edits,
  tool: ServerTool,
  wanted: ToolEdit,
): Edits {
  const key = editKeyOf(tool, tools, edits);
  const others = Object.fromEntries(Object.entries(edits).filter(([each]) => each !== key));
  const edit = editOver(tool.definition, editOf(tool, others), wanted);
  return isEmptyEdit(edit) ? others : { ...others, [key]: edit };
}

/** The tools that the model would see differently. */
export function editedTools(tools: readonly ServerTool[], before: Edits, after: Edits) {
  const seen = (tool: ServerTool, edits: Edits) =>
    JSON.stringify(trimEdit(tool.definition, editOf(tool, edits)));
  return tools.filter((tool) => seen(tool, before) !== seen(tool, after));
}
