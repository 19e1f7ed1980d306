import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { messageOf } from '../../src/shared/errors.ts';

/** The slowest inputs take well under a second on an idle machine. */
const HANG_MS = 20_000;
const HEAP_MEGABYTES = 512;
const NOT_STARTED = -1;

export interface Batch {
  seed: number;
  first: number;
  count: number;
}

export interface Job extends Batch {
  home: string;
  /** The number of the input that the worker is on. */
  current: Int32Array;
}

export interface Tally {
  inputs: number;
  /** Not refused. */
  taken: number;
  faults: number;
  ms: number;
}

export interface Fault {
  input: number;
  place: string;
  cause: string;
}

export interface Outcome {
  tallies: Map<string, Tally>;
  faults: Fault[];
}

/** Reads the inputs in a thread, so that one that hangs or fills the memory can be named. */
export async function runBatch(batch: Batch): Promise<Outcome> {
  const home = mkdtempSync(join(tmpdir(), 'loopscope-fuzz-'));
  const current = new Int32Array(new SharedArrayBuffer(4)).fill(NOT_STARTED);
  const worker = new Worker(new URL('./worker.ts', import.meta.url), {
    workerData: { ...batch, home, current } satisfies Job,
    resourceLimits: { maxOldGenerationSizeMb: HEAP_MEGABYTES, maxYoungGenerationSizeMb: 96 },
  });
  let seen = NOT_STARTED;
  const watchdog = setInterval(() => {
    const input = Atomics.load(current, 0);
    if (input === seen && input !== NOT_STARTED) worker.emit('error', new Error('It hangs.'));
    seen = input;
  }, HANG_MS);
  try {
    return (await once(worker, 'message'))[0];
  } catch (error) {
    const input = Atomics.load(current, 0);
    if (input === NOT_STARTED) throw error;
    const cause = `${messageOf(error)} The rest of its batch was not read.`;
    return { tallies: new Map(), faults: [{ input, place: `input ${input}`, cause }] };
  } finally {
    clearInterval(watchdog);
    await worker.terminate();
    rmSync(home, { recursive: true, force: true });
  }
}
