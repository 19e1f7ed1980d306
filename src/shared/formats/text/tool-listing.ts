import { isJsonObject } from '../../json.ts';
import type { ToolSignature } from '../../trace/tool.ts';
import { readValue } from '../values/read-value.ts';

const SCHEMA_LABEL = '\nParameters: ';

export function describeTool({ name, description, parameters }: ToolSignature): string {
  return `Tool: ${name}\nDescription: ${description}${SCHEMA_LABEL}${JSON.stringify(parameters)}`;
}

/** Finds what `describeTool` wrote, wherever a template put it. */
export function readToolListing(prompt: string): ToolSignature[] {
  const tools: ToolSignature[] = [];
  const marker = /Tool: (.{1,256})\nDescription: |\nParameters: (?=\{["}])/g;
  let open: { name: string; descriptionAt: number } | undefined;
  for (const found of prompt.matchAll(marker)) {
    const end = found.index + found[0].length;
    if (found[1] !== undefined) {
      open = { name: found[1], descriptionAt: end };
      continue;
    }
    const schema = readValue(prompt, end);
    if (!open || !schema.ok || !isJsonObject(schema.node.value)) continue;
    const description = prompt.slice(open.descriptionAt, found.index);
    tools.push({ name: open.name, description, parameters: schema.node.value });
    open = undefined;
  }
  return tools;
}
