import { create } from 'zustand';
import { applyEdit, parameterDescriptions } from '../../shared/agent/apply-edit.ts';
import type { ToolVersion } from '../../shared/catalogue/entries.ts';
import type { ToolDefinition } from '../../shared/trace/tool.ts';

/** The ids of the two versions that the history compares. Another tool's are ignored. */
export const useComparison = create<{ from: string | null; to: string | null }>(() => ({
  from: null,
  to: null,
}));

export function compareVersions(from: string | null, to: string): void {
  useComparison.setState({ from, to });
}

/** Numbered from the oldest. */
export interface NumberedVersion extends ToolVersion {
  label: string;
  /** With the edit laid over it. */
  definition: ToolDefinition;
}

export function numbered(versions: readonly ToolVersion[]): NumberedVersion[] {
  return versions.map((version, index) => ({
    ...version,
    label: `v${index + 1}`,
    definition: applyEdit(version.server.definition, version.edit ?? {}),
  }));
}

/** The version that this one grew from: the server's last for the server's, or else any last. */
export function predecessorOf(versions: readonly NumberedVersion[], version: NumberedVersion) {
  return versions
    .slice(0, versions.indexOf(version))
    .findLast(({ edit, server }) => (version.edit ? server.id === version.server.id : !edit));
}

/** The words that the model reads, with nothing escaped. */
export function wordsOf({ definition, edit }: NumberedVersion): string {
  const { name, description = '', inputSchema } = definition;
  const parameters = [...parameterDescriptions(inputSchema)]
    .filter(([, text]) => text !== '')
    .map(([key, text]) => `${key}: ${text}`);
  return [edit?.hidden ? `${name} (hidden from the model)` : name, description, ...parameters]
    .join('\n\n')
    .trimEnd();
}
