import type { Edits } from '../agent/agent.ts';
import { offerTools, qualifiedName } from '../agent/offer-tools.ts';
import { FORMATS } from '../formats/registry.ts';
import type { OfferedTool, ServerTool } from '../trace/tool.ts';

export const NO_CALL = '(none)';
export const UNPARSED = '(unparsed)';

/** What results call a tool, whatever an edit or a format renames it to. */
export function keyOf(tool: ServerTool, tools: readonly ServerTool[]): string {
  const { server, definition } = tool;
  const isShared = tools.some(
    (other) => other.server !== server && other.definition.name === definition.name,
  );
  return isShared ? qualifiedName(tool) : definition.name;
}

export function keyOfOffered({ name, origin }: OfferedTool, tools: readonly ServerTool[]): string {
  return origin ? keyOf(origin, tools) : name;
}

/** The key of the tool that a user means, by its own name or by one that a model was shown. */
export function findToolKey(
  name: string,
  tools: readonly ServerTool[],
  editSets: readonly Edits[],
): string | undefined {
  const own = tools.find((tool) => keyOf(tool, tools) === name || qualifiedName(tool) === name);
  if (own) return keyOf(own, tools);
  const shown = editSets
    .flatMap((edits) => [FORMATS.tools, FORMATS.react].flatMap((f) => offerTools(tools, edits, f)))
    .find((tool) => tool.name === name);
  return shown && keyOfOffered(shown, tools);
}
