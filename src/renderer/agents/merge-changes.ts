import { isJsonObject } from '../../shared/json.ts';

const fieldsOf = (value: unknown) => new Map(isJsonObject(value) ? Object.entries(value) : []);

/** Key order and undefined fields do not count. */
export function isSame(a: unknown, b: unknown): boolean {
  if (!isJsonObject(a) || !isJsonObject(b)) {
    return Object.is(a, b) || (Array.isArray(a) && JSON.stringify(a) === JSON.stringify(b));
  }
  const [left, right] = [fieldsOf(a), fieldsOf(b)];
  return [...left.keys(), ...right.keys()].every((key) => isSame(left.get(key), right.get(key)));
}

/** Lays what changed from `base` to `mine` over `theirs`. Where both changed a value, mine wins. */
export function mergeChanges(base: unknown, mine: unknown, theirs: unknown): unknown {
  if (isSame(base, mine)) return theirs;
  if (!isJsonObject(mine) || !isJsonObject(theirs)) return mine;
  const [before, my, their] = [fieldsOf(base), fieldsOf(mine), fieldsOf(theirs)];
  return Object.fromEntries(
    [...new Set([...their.keys(), ...my.keys()])]
      .map((key) => [key, mergeChanges(before.get(key), my.get(key), their.get(key))] as const)
      .filter(([, value]) => value !== undefined),
  );
}
