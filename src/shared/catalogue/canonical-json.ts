import { isJsonObject } from '../json.ts';

const isSorted = (keys: string[]) => keys.every((key, at) => (keys[at - 1] ?? '') <= key);

/** The same text for equal values, whatever the order of their keys. */
export function canonicalJson(value: unknown): string {
  return JSON.stringify(value, (_key, item: unknown) =>
    isJsonObject(item) && !isSorted(Object.keys(item))
      ? Object.fromEntries(Object.entries(item).toSorted(([a], [b]) => (a < b ? -1 : 1)))
      : item,
  );
}

export const isSameJson = (a: unknown, b: unknown): boolean =>
  canonicalJson(a) === canonicalJson(b);
