import type { LintFinding } from '../../shared/lint/finding.ts';
import type { ToolDefinition } from '../../shared/trace/tool.ts';

/** The findings for tools that are offered together. */
export function useLint(_tools: readonly ToolDefinition[]): readonly LintFinding[] {
  return [];
}
