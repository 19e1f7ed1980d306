import { useMemo } from 'react';
import { checkTool, type CheckedTool } from '../../shared/lint/check-tool.ts';
import type { LintFinding } from '../../shared/lint/finding.ts';
import { lintChecked } from '../../shared/lint/lint.ts';
import type { ToolDefinition } from '../../shared/trace/tool.ts';

/** A keystroke changes one definition, so the others are not checked again. */
const checked = new WeakMap<ToolDefinition, CheckedTool>();

function checkOnce(definition: ToolDefinition): CheckedTool {
  const tool = checked.get(definition) ?? checkTool(definition);
  checked.set(definition, tool);
  return tool;
}

/** The findings for tools that are offered together. Keep the array's identity between renders. */
export function useLint(tools: readonly ToolDefinition[]): readonly LintFinding[] {
  return useMemo(() => lintChecked(tools.map(checkOnce)), [tools]);
}
