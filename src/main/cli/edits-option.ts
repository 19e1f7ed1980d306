import type { Edits } from '../../shared/agent/agent.ts';
import { unusedEdits } from '../../shared/agent/offer-tools.ts';
import { InputError } from '../../shared/errors.ts';
import { findToolKey, keyOf } from '../../shared/experiment/tool-keys.ts';
import { clip } from '../../shared/text.ts';
import type { ServerTool } from '../../shared/trace/tool.ts';

export function toolNames(tools: readonly ServerTool[]): string {
  return clip([...new Set(tools.map((tool) => keyOf(tool, tools)))].join(', '), 600) || 'no tools';
}

/**
 * An edits file may name a tool as the trace shows it, which is not always its server's name. One
 * that names no tool at all is refused.
 */
export function editsByKey(
  tools: readonly ServerTool[],
  inForce: Edits,
  edits: Edits,
  file: string,
  subject = 'that call',
): Edits {
  const entries = Object.entries(edits).map(
    ([name, edit]) => [findToolKey(name, tools, [inForce]) ?? name, edit] as const,
  );
  const unused = new Set(unusedEdits(tools, Object.fromEntries(entries)));
  if (entries.length > 0 && entries.every(([key]) => unused.has(key))) {
    throw new InputError(
      `${file} edits ${Object.keys(edits).join(', ')}, but ${subject} has ${toolNames(tools)}.`,
    );
  }
  return Object.fromEntries(entries);
}
