import { isJsonObject, jsonOrNothing, stringOf, type JsonObject } from '../json.ts';

// Producers agree on little, so whatever has the wrong type counts as left out.

export const listAt = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

export const objectsAt = (value: unknown): JsonObject[] => listAt(value).filter(isJsonObject);

export const textAt = (value: unknown): string | undefined =>
  typeof value === 'string' && value !== '' ? value : undefined;

export function numberAt(value: unknown): number | undefined {
  const number = textAt(value) === undefined ? value : Number(value);
  return typeof number === 'number' && Number.isFinite(number) ? number : undefined;
}

/** A structured value is as often sent as JSON in a string, and some back ends encode it again. */
export function decoded(value: unknown): unknown {
  if (typeof value !== 'string' || !/^\s*"?[[{]/.test(value)) return value;
  const parsed = jsonOrNothing(value);
  return parsed === undefined ? value : decoded(parsed);
}

export function withoutUndefined<Value extends object>(value: Value): Value {
  if (!Object.values(value).includes(undefined)) return value;
  return Object.fromEntries(
    Object.entries(value).filter(([, item]) => item !== undefined),
  ) as Value;
}

/** To the microsecond, so that a whole millisecond stays whole. Zero stands for no time. */
export function msOfNanos(nanos: unknown): number | null {
  const count = Number(stringOf(nanos));
  return count > 0 && Number.isFinite(count) ? Math.round(count / 1000) / 1000 : null;
}

/** An ISO time, with its microseconds. Tracing back ends mean UTC where they give no zone. */
export function msOfDate(date: unknown): number | null {
  const [, seconds, fraction = '0', zone] =
    /^(\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d)(\.\d+)? ?(Z|[+-][\d:]+)?$/.exec(textAt(date) ?? '') ?? [];
  const ms = Date.parse(`${seconds?.replace(' ', 'T')}${zone ?? 'Z'}`);
  return Number.isNaN(ms) ? null : ms + Math.round(Number(fraction) * 1e6) / 1000;
}

/** The importers keep an integer above 2^53 as an object that prints its digits. */
export const isLongInteger = (value: JsonObject): boolean =>
  typeof value.toJSON === 'function' && /^-?\d+$/.test(String(value));
