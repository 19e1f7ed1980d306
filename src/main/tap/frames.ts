import { isJsonObject, type JsonObject } from '../../shared/json.ts';

// In Node since 21, and not yet in TypeScript's library.
const { rawJSON } = JSON as JSON & { rawJSON(text: string): unknown };

/** Keeps a number that JavaScript would round, such as an id above 2^53, as it was written. */
export function parseKeepingNumbers(text: string): unknown {
  return JSON.parse(text, (_key, value: unknown, context?: { source?: string }) =>
    typeof value === 'number' && context?.source !== undefined && context.source !== String(value)
      ? rawJSON(context.source)
      : value,
  );
}

export function objectAt(value: unknown, ...path: string[]): JsonObject {
  const found = path.reduce((inner, key) => (isJsonObject(inner) ? inner[key] : undefined), value);
  return isJsonObject(found) ? found : {};
}

export const textOrNull = (value: unknown): string | null =>
  typeof value === 'string' ? value : null;

/**
 * The frame with each of its messages changed, or the very same text if `change` returned every
 * message as it was. Only a changed frame is written anew.
 */
export function changeMessages(frame: string, change: (message: JsonObject) => JsonObject): string {
  let parsed: unknown;
  try {
    parsed = parseKeepingNumbers(frame);
  } catch {
    return frame;
  }
  const messages: unknown[] = [parsed].flat();
  const changed = messages.map((message) => (isJsonObject(message) ? change(message) : message));
  if (changed.every((message, index) => message === messages[index])) return frame;
  return JSON.stringify(Array.isArray(parsed) ? changed : changed[0]);
}
