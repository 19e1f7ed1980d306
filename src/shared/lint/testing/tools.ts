import type { JsonObject } from '../../json.ts';
import type { ToolDefinition } from '../../trace/tool.ts';
import { checkTool } from '../check-tool.ts';
import { lintChecked } from '../lint.ts';

export const lintTools = (tools: readonly ToolDefinition[]) =>
  lintChecked(tools.map((each) => checkTool(each)));

export const CITY = { type: 'string', description: 'The name of the city, such as Oslo.' };

/** A well-written tool, with these fields changed. */
export function tool(changes: Partial<ToolDefinition> = {}): ToolDefinition {
  return {
    name: 'get_weather',
    description:
      'Get the forecast for a city: temperature, rain and wind. Use this when the user asks what to wear or bring.',
    inputSchema: { type: 'object', properties: { city: CITY }, required: ['city'] },
    annotations: { readOnlyHint: true },
    ...changes,
  };
}

export function taking(properties: JsonObject, more: JsonObject = {}): ToolDefinition {
  return tool({ inputSchema: { type: 'object', properties, ...more } });
}

export function codesOf(...tools: ToolDefinition[]): string[] {
  return lintTools(tools).map(({ code }) => code);
}
