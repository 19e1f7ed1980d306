import { z } from 'zod';

const SLIPS = [TypeError, RangeError, ReferenceError, URIError];
const isInstance = Function.prototype[Symbol.hasInstance];

/** Thrown by the engine, in the project's code: a library's own errors are its way to refuse. */
function isSlip(value: unknown): value is Error {
  if (value instanceof z.ZodError) return true;
  if (!SLIPS.some((kind) => value instanceof kind)) return false;
  const frame = /^\s+at .*(?:file:|node_modules).*/m.exec((value as Error).stack ?? '')?.[0];
  return !frame?.includes('node_modules');
}

/**
 * Tells of a programming error that a catch-all puts into words, as if the input were at fault.
 * To read a message, each one first asks `instanceof Error`. This changes the thread's `Error`.
 */
export function watchForSlips(onSlip: (error: Error) => void): void {
  Object.defineProperty(Error, Symbol.hasInstance, {
    value(this: unknown, value: unknown) {
      if (this === Error && isSlip(value)) onSlip(value);
      return isInstance.call(this, value);
    },
  });
}
