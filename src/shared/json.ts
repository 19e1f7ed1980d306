import { z } from 'zod';
import { MAX_JSON_DEPTH } from './limits.ts';

export type JsonObject = Record<string, unknown>;

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Checks without copying, so key order and unusual keys survive. */
export const jsonObjectSchema = z.custom<JsonObject>(isJsonObject, 'expected an object');

function isDeeperThan(levels: number, value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levels === 0 || Object.values(value).some((item) => isDeeperThan(levels - 1, item));
}

/** Undefined for a text that is not JSON, or is nested so deeply that reading on could overflow. */
export function jsonOrNothing(
  text: string,
  parse: (text: string) => unknown = JSON.parse,
): unknown {
  try {
    const value = parse(text);
    const mayBeDeep = text.length > 2 * MAX_JSON_DEPTH;
    return mayBeDeep && isDeeperThan(MAX_JSON_DEPTH, value) ? undefined : value;
  } catch {
    return undefined;
  }
}

/** As `String`, which throws for JSON such as `{"toString": 1}`. */
export function stringOf(value: unknown): string {
  try {
    return String(value);
  } catch {
    return JSON.stringify(value);
  }
}

/** As `Number`, which throws for the same. */
export const numberOf = (value: unknown): number =>
  Number(typeof value === 'object' && value !== null ? stringOf(value) : value);

/** JSON can hold 1e999, which is read as infinity. */
export const isFiniteNumber = (value: unknown): value is number => Number.isFinite(value);
