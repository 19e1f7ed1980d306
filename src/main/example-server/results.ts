import type { CallToolResult } from '@modelcontextprotocol/server';

export const READ_ONLY = { readOnlyHint: true, openWorldHint: false };

export function textResult(text: string): CallToolResult {
  return { content: [{ type: 'text', text }] };
}

/** For anything made up, so that nobody takes it for a fact. */
export function sampleResult(text: string): CallToolResult {
  return textResult(`${text} (Sample data.)`);
}
