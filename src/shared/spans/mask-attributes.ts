import { MASK } from '../agent/masked.ts';
import { isJsonObject, type JsonObject } from '../json.ts';
import { isLongInteger } from './values.ts';

const SECRET_NAME = 'authorization|api[-_]?key|cookie|password|secret|(?:access|auth)[-_]?token';
const SECRET_KEY = new RegExp(`(?:${SECRET_NAME})$`, 'i');
/** In JSON or a Python dictionary that was written into a string. */
const QUOTED_SECRET = new RegExp(`((?:${SECRET_NAME})["']: ?["'])[^"']+`, 'gi');

function masked(value: unknown): unknown {
  if (typeof value === 'string') return value.replace(QUOTED_SECRET, `$1${MASK}`);
  if (Array.isArray(value)) return value.map(masked);
  if (!isJsonObject(value)) return value;
  return isLongInteger(value) ? String(value) : maskAttributes(Object.entries(value));
}

/** Instrumentation records request headers and clients' settings, keys and all. */
export function maskAttributes(attributes: Iterable<readonly [string, unknown]>): JsonObject {
  return Object.fromEntries(
    Array.from(attributes, ([key, value]) => {
      const isText = typeof value === 'string' || Array.isArray(value);
      return [key, isText && SECRET_KEY.test(key) ? MASK : masked(value)];
    }),
  );
}

/** A shorter value would be masked inside everyday words. */
const MIN_SECRET_LENGTH = 8;
const KEY_SHAPE = /\bsk-[\w-]{16,}|(?<=\bBearer )[\w.~+/-]{16,}=*/g;

/**
 * A provider's refusal can quote the key, and each enclosing span repeats the refusal. This masks
 * what the span's attributes name as a secret, and what has the shape of a key.
 */
export function maskEchoes<Value>(
  failure: Value,
  attributes: Iterable<readonly [string, unknown]>,
): Value {
  const secrets = [...attributes]
    .flatMap(([key, value]) => (SECRET_KEY.test(key) ? [value].flat() : []))
    .flatMap((value) => (typeof value === 'string' ? [value.replace(/^\w+ /, '')] : []))
    .filter((secret) => secret.length >= MIN_SECRET_LENGTH);
  function without(value: unknown): unknown {
    if (Array.isArray(value)) return value.map(without);
    if (typeof value === 'string') {
      return secrets
        .reduce((text, secret) => text.replaceAll(secret, MASK), value)
        .replace(KEY_SHAPE, MASK);
    }
    if (!isJsonObject(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, without(item)]));
  }
  return without(failure) as Value;
}
