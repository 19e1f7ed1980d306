import { setTimeout as sleep } from 'node:timers/promises';
import { getEnvironmentData, setEnvironmentData, Worker } from 'node:worker_threads';
import type { WorkerOptions } from 'node:worker_threads';

// Node aborts the whole process if a thread is terminated while it sets up a zlib stream.

const GATE = 'loopscope.end-gate';
const [INSIDE, ENDING] = [1, 2];

const ownGate = getEnvironmentData(GATE) as Int32Array | undefined;

/** The thread is not ended during this work, which must be short. */
export function uninterrupted<Result>(work: () => Result): Result {
  if (!ownGate) return work();
  while (Atomics.compareExchange(ownGate, 0, 0, INSIDE) !== 0) Atomics.wait(ownGate, 0, ENDING);
  try {
    return work();
  } finally {
    Atomics.and(ownGate, 0, ~INSIDE);
  }
}

/** A worker that can be ended while it is busy. */
export function startWorker(path: string, options: WorkerOptions) {
  const gate = new Int32Array(new SharedArrayBuffer(4));
  setEnvironmentData(GATE, gate);
  const worker = new Worker(path, options);
  // Other workers must not inherit it.
  setEnvironmentData(GATE, undefined);
  let hasExited = false;
  worker.on('exit', () => (hasExited = true));
  const isInside = () => !hasExited && (Atomics.or(gate, 0, ENDING) & INSIDE) !== 0;
  async function end(): Promise<void> {
    while (isInside()) await sleep(1);
    await worker.terminate();
  }
  return { worker, end };
}
