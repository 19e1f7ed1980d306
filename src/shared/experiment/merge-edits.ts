import type { Edits } from '../agent/agent.ts';

/** Lays `added` over `base`, field by field and parameter by parameter. */
export function mergeEdits(base: Edits, added: Edits): Edits {
  const merged = new Map(Object.entries(base));
  for (const [tool, edit] of Object.entries(added)) {
    const earlier = merged.get(tool);
    const parameters = earlier?.parameters && { ...earlier.parameters, ...edit.parameters };
    merged.set(tool, { ...earlier, ...edit, ...(parameters && { parameters }) });
  }
  return Object.fromEntries(merged);
}
