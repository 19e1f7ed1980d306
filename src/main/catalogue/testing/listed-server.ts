import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ToolDefinition } from '../../../shared/trace/tool.ts';

/** A real MCP server whose tools a test can change between its starts. */
export function listedServer(folder: string, tools: ToolDefinition[], name = 'server') {
  const path = join(folder, `${name}.tools.json`);
  const define = (next: ToolDefinition[]) => writeFileSync(path, JSON.stringify(next));
  define(tools);
  const args = [join(import.meta.dirname, 'listed-entry.ts'), path];
  return { settings: { command: process.execPath, args }, define };
}
