import { z } from 'zod';

export type JsonObject = Record<string, unknown>;

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Checks without copying, so key order and unusual keys survive. */
export const jsonObjectSchema = z.custom<JsonObject>(isJsonObject, 'expected an object');

/** Undefined for a text that is not JSON. */
export function jsonOrNothing(text: string): unknown {
  try {
    return JSON.parse(text);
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
