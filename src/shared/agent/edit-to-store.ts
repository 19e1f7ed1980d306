import type { OfferedTool } from '../trace/tool.ts';
import type { Edits, ToolEdit } from './agent.ts';
import { editOver, isEmptyEdit } from './apply-edit.ts';
import { editOf, qualifiedName } from './offer-tools.ts';

export type ToolOrigin = NonNullable<OfferedTool['origin']>;

/** The entry to change in `edits` so that the tool reads as `wanted`. A null edit removes it. */
export function editToStore(
  edits: Edits,
  origin: ToolOrigin,
  wanted: ToolEdit,
): { tool: string; edit: ToolEdit | null } {
  const qualified = qualifiedName(origin);
  const tool = Object.hasOwn(edits, qualified) ? qualified : origin.editKey;
  // An edit under the bare name serves other servers' tools too, so it stays and is overruled.
  const under = editOf(origin, { ...edits, [tool]: {} });
  const edit = editOver(origin.definition, under, wanted);
  return { tool, edit: isEmptyEdit(edit) ? null : edit };
}
