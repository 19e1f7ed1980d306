/** Waits for the promise or the time, whichever is first, and leaves no timer behind. */
export async function waitAtMost(ms: number, promise: Promise<unknown>): Promise<void> {
  const timeUp = Promise.withResolvers<void>();
  // Input that is already waiting is read first, in case this process was the slow one.
  const timer = setTimeout(() => setImmediate(timeUp.resolve), ms);
  await Promise.race([promise, timeUp.promise]).finally(() => clearTimeout(timer));
}

/** Rejects with the signal's reason as soon as it aborts. The work itself goes on. */
export async function unlessAborted<Value>(
  signal: AbortSignal,
  work: Promise<Value>,
): Promise<Value> {
  const aborted = Promise.withResolvers<never>();
  const abort = () => aborted.reject(signal.reason);
  if (signal.aborted) abort();
  signal.addEventListener('abort', abort);
  return Promise.race([aborted.promise, work]).finally(() =>
    signal.removeEventListener('abort', abort),
  );
}
