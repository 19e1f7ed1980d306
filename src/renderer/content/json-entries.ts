import { isJsonObject } from '../../shared/json.ts';
import type { Violation } from '../../shared/trace/tool.ts';

export interface JsonEntry {
  key: string;
  /** Undefined for a property that a violation says should have been there. */
  value: unknown;
  /** With paths that start at this entry. */
  violations: Violation[];
}

export function isContainer(value: unknown): value is object {
  return Array.isArray(value) || isJsonObject(value);
}

export function sizeOf(value: unknown): number {
  if (Array.isArray(value)) return value.length;
  return isContainer(value) ? Object.keys(value).length : 0;
}

/** The violations to show on this value itself. A leaf takes all, so that none is lost. */
export function ownViolations(value: unknown, violations: readonly Violation[]): Violation[] {
  return violations.filter(({ path }) => path.length === 0 || !isContainer(value));
}

/** A container's members in order, then those that are missing. */
export function entriesOf(container: object, violations: readonly Violation[]): JsonEntry[] {
  const entries = new Map<string, JsonEntry>(
    Object.entries(container).map(([key, value]) => [key, { key, value, violations: [] }]),
  );
  for (const violation of violations) {
    const [head, ...path] = violation.path;
    if (head === undefined) continue;
    const key = String(head);
    const entry = entries.get(key) ?? { key, value: undefined, violations: [] };
    entry.violations.push({ ...violation, path });
    entries.set(key, entry);
  }
  return [...entries.values()];
}
