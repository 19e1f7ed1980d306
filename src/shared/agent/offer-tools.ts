import type { Format } from '../formats/format.ts';
import { isJsonObject } from '../json.ts';
import type { OfferedTool, ServerTool, ToolDefinition } from '../trace/tool.ts';
import type { Edits, ToolEdit } from './agent.ts';
import { applyEdit } from './apply-edit.ts';

const MAX_NATIVE_NAME_LENGTH = 64;

export const qualifiedName = ({ server, definition }: ServerTool) =>
  `${server}__${definition.name}`;

/** Providers take letters, digits, `_` and `-`. A prompt takes any name. */
function acceptedName(name: string, format: Format, suffix = ''): string {
  if (format.id !== 'tools') return name + suffix;
  return name.replace(/[^\w-]/gu, '_').slice(0, MAX_NATIVE_NAME_LENGTH - suffix.length) + suffix;
}

/** A name that needs no change goes first, so that a changed one never takes its place. */
function uniqueNames(wanted: readonly string[], format: Format): string[] {
  const taken = new Set(wanted.filter((name) => acceptedName(name, format) === name));
  return wanted.map((name, index) => {
    if (taken.has(name) && wanted.indexOf(name) === index) return name;
    let candidate = acceptedName(name, format);
    for (let copy = 2; taken.has(candidate); copy++)
      candidate = acceptedName(name, format, `_${copy}`);
    taken.add(candidate);
    return candidate;
  });
}

/** An edit names a tool as its server does, or as `server__tool` to mean one server's. */
export function editOf(tool: ServerTool, edits: Edits): ToolEdit {
  const under = (key: string) => (Object.hasOwn(edits, key) ? edits[key] : undefined);
  return { ...under(tool.definition.name), ...under(qualifiedName(tool)) };
}

/** The key for a tool's own edit: its bare name, unless that is shared or already overruled. */
export function editKeyOf(tool: ServerTool, tools: readonly ServerTool[], edits: Edits): string {
  const { name } = tool.definition;
  const isShared = tools.some((other) => other !== tool && other.definition.name === name);
  return isShared || Object.hasOwn(edits, qualifiedName(tool)) ? qualifiedName(tool) : name;
}

/** The tools that are offered beside this one, each with its edit laid over it. */
export function neighboursOf(
  tool: ServerTool | undefined,
  tools: readonly ServerTool[],
  edits: Edits,
): ToolDefinition[] {
  return tools
    .filter((other) => other !== tool && !editOf(other, edits).hidden)
    .map((other) => applyEdit(other.definition, editOf(other, edits)));
}

/** Lays the edits over the servers' tools, and gives each a name that the model can call. */
export function offerTools(
  tools: readonly ServerTool[],
  edits: Edits,
  format: Format,
): OfferedTool[] {
  const shown = tools
    .map((tool) => ({ tool, edit: editOf(tool, edits) }))
    .filter(({ edit }) => !edit.hidden)
    .map(({ tool, edit }) => ({ tool, edit, name: edit.name ?? tool.definition.name }));
  const names = uniqueNames(
    shown.map(({ tool, name }) =>
      shown.some((other) => other.name === name && other.tool.server !== tool.server)
        ? `${tool.server}__${name}`
        : name,
    ),
    format,
  );
  return shown.map(({ tool, edit, name }, index) => {
    const { definition } = tool;
    const { description = '', inputSchema: parameters } = applyEdit(definition, edit);
    const signature = { name: names[index] ?? name, description, parameters };
    const editKey = editKeyOf(tool, tools, edits);
    return { ...signature, sentAs: format.describeTool(signature), origin: { ...tool, editKey } };
  });
}

/** Edits that change nothing, because they name no present tool or parameter. */
export function unusedEdits(tools: readonly ServerTool[], edits: Edits): string[] {
  return Object.entries(edits).flatMap(([key, edit]) => {
    const targets = tools.filter((tool) =>
      [tool.definition.name, qualifiedName(tool)].includes(key),
    );
    if (targets.length === 0) return [key];
    const parameters = targets.flatMap(({ definition: { inputSchema } }) =>
      isJsonObject(inputSchema.properties) ? Object.keys(inputSchema.properties) : [],
    );
    return Object.keys(edit.parameters ?? {})
      .filter((name) => !parameters.includes(name))
      .map((name) => `${key}.${name}`);
  });
}
