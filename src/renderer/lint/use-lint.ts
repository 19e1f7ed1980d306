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

/** The findings for a tool and those that it is offered with. Keep their identities between renders. */
export function useLint(
  tool: ToolDefinition,
  server: string,
  neighbours: readonly ToolDefinition[],
): readonly LintFinding[] {
  return useMemo(
    () => lintChecked([checkTool(tool, { server }), ...neighbours.map(checkOnce)]),
    [tool, server, neighbours],
  );
}
