import { isJsonObject, type JsonObject } from '../json.ts';
import type { ToolDefinition } from '../trace/tool.ts';
import type { ToolEdit } from './agent.ts';

function describeParameters(schema: JsonObject, descriptions: ToolEdit['parameters']): JsonObject {
  if (!descriptions || !isJsonObject(schema.properties)) return schema;
  const properties = Object.entries(schema.properties).map(([name, property]) =>
    Object.hasOwn(descriptions, name) &&
    isJsonObject(property) &&
    descriptions[name] !== (property.description ?? '')
      ? [name, { ...property, description: descriptions[name] }]
      : [name, property],
  );
  return { ...schema, properties: Object.fromEntries(properties) };
}

/** The definition with the edit laid over it. Hiding is left to the caller. */
export function applyEdit(definition: ToolDefinition, edit: ToolEdit): ToolDefinition {
  return {
    ...definition,
    name: edit.name ?? definition.name,
    ...(edit.description !== undefined && { description: edit.description }),
    inputSchema: describeParameters(definition.inputSchema, edit.parameters),
  };
}

/** The description of each parameter that an edit can describe. A missing one is empty. */
export function parameterDescriptions({ properties }: JsonObject): Map<string, string> {
  return new Map(
    Object.entries(isJsonObject(properties) ? properties : {}).flatMap(([name, property]) =>
      isJsonObject(property)
        ? [[name, typeof property.description === 'string' ? property.description : '']]
        : [],
    ),
  );
}

/** Leaves only what differs from the server's definition, so that equal edits look equal. */
export function trimEdit(definition: ToolDefinition, edit: ToolEdit): ToolEdit {
  const { description, name, hidden } = edit;
  const own = parameterDescriptions(definition.inputSchema);
  const parameters = Object.entries(edit.parameters ?? {})
    .filter(([parameter, text]) => text !== own.get(parameter))
    .toSorted(([a], [b]) => (a < b ? -1 : 1));
  const isDescribed = description !== undefined && description !== (definition.description ?? '');
  return {
    ...(isDescribed && { description }),
    ...(name && name !== definition.name && { name }),
    ...(parameters.length > 0 && { parameters: Object.fromEntries(parameters) }),
    ...(hidden && { hidden }),
  };
}

export function isEmptyEdit(edit: ToolEdit): boolean {
  return Object.values(edit).every((value) => value === undefined);
}

/** The edit that gives `wanted` when it is laid over `under`: it also undoes what `under` adds. */
export function editOver(definition: ToolDefinition, under: ToolEdit, wanted: ToolEdit): ToolEdit {
  const own = parameterDescriptions(definition.inputSchema);
  const restored = Object.keys(under.parameters ?? {}).map((name) => [name, own.get(name) ?? '']);
  return {
    ...(under.description !== undefined && { description: definition.description ?? '' }),
    ...(under.name !== undefined && { name: definition.name }),
    ...(under.hidden && { hidden: false }),
    ...wanted,
    ...(under.parameters && {
      parameters: { ...Object.fromEntries(restored), ...wanted.parameters },
    }),
  };
}
