import { useMemo } from 'react';
import { checkTool } from '../../shared/lint/check-tool.ts';
import type { LintFinding } from '../../shared/lint/finding.ts';
import { lintChecked } from '../../shared/lint/lint.ts';
import { onceEach } from '../../shared/once-each.ts';
import type { ToolDefinition } from '../../shared/trace/tool.ts';

/** A keystroke changes one definition, so the others are not checked again. */
const checkOnce = onceEach((definition: ToolDefinition) => checkTool(definition));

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
