import type { Edits } from '../agent/agent.ts';
import { qualifiedName } from '../agent/offer-tools.ts';
import type { ServerTool } from '../trace/tool.ts';

/**
 * Lays `added` over `base`, field by field and parameter by parameter. With `tools`, an edit of a
 * name also covers `server__name` in `base`, which would otherwise win as the more exact.
 */
export function mergeEdits(base: Edits, added: Edits, tools: readonly ServerTool[] = []): Edits {
  const merged = new Map(Object.entries(base));
  for (const [name, edit] of Object.entries(added)) {
    const exactKeys = tools
      .filter(({ definition }) => definition.name === name)
      .map(qualifiedName)
      .filter((key) => Object.hasOwn(base, key) && !Object.hasOwn(added, key));
    for (const key of [name, ...exactKeys]) {
      const earlier = merged.get(key);
      const parameters = earlier?.parameters && { ...earlier.parameters, ...edit.parameters };
      merged.set(key, { ...earlier, ...edit, ...(parameters && { parameters }) });
    }
  }
  return Object.fromEntries(merged);
}
