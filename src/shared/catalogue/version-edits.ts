import type { ToolEdit } from '../agent/agent.ts';
import { parameterDescriptions, trimEdit } from '../agent/apply-edit.ts';
import type { ToolDefinition } from '../trace/tool.ts';

/** What an edit really changes: nothing that the server says too, and no parameter that is gone. */
export function effectiveEdit(definition: ToolDefinition, edit: ToolEdit): ToolEdit {
  const present = parameterDescriptions(definition.inputSchema);
  const parameters = Object.entries(edit.parameters ?? {}).filter(([name]) => present.has(name));
  return trimEdit(definition, { ...edit, parameters: Object.fromEntries(parameters) });
}

/** The edit that gives `definition` the words of `target`. No edit can change a schema's shape. */
export function editToward(
  definition: ToolDefinition,
  target: ToolDefinition,
  hidden = false,
): ToolEdit {
  return effectiveEdit(definition, {
    name: target.name,
    description: target.description ?? '',
    parameters: Object.fromEntries(parameterDescriptions(target.inputSchema)),
    hidden,
  });
}

export interface CoveredText {
  /** Null for the tool's own description. */
  parameter: string | null;
  before: string;
  /** Null when the parameter is gone. */
  after: string | null;
}

/** The server's changes that the model never sees, because the edit replaces those texts. */
export function coveredChanges(
  before: ToolDefinition,
  after: ToolDefinition,
  edit: ToolEdit,
): CoveredText[] {
  const old = parameterDescriptions(before.inputSchema);
  const fresh = parameterDescriptions(after.inputSchema);
  const texts: (CoveredText & { text: string })[] = Object.entries(edit.parameters ?? {}).map(
    ([parameter, text]) => ({
      parameter,
      before: old.get(parameter) ?? '',
      after: fresh.get(parameter) ?? null,
      text,
    }),
  );
  if (edit.description !== undefined) {
    const [was, is] = [before.description ?? '', after.description ?? ''];
    texts.unshift({ parameter: null, before: was, after: is, text: edit.description });
  }
  return texts
    .filter((entry) => entry.before !== entry.after && entry.after !== entry.text)
    .map(({ text: _text, ...covered }) => covered);
}
