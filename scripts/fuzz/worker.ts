import { parentPort, workerData } from 'node:worker_threads';
import { InputError } from '../../src/shared/errors.ts';
import { inputsOf } from './inputs.ts';
import type { Fault, Job, Tally } from './run.ts';
import { watchForSlips } from './slips.ts';
import { openTargets } from './targets.ts';

const { home, seed, first, count, current } = workerData as Job;
const inputAt = inputsOf(openTargets(home), seed);
const tallies = new Map<string, Tally>();
const faults = new Map<string, Fault>();
let slip: unknown;
watchForSlips((error) => (slip ??= error));

for (let number = first; number < first + count; number++) {
  Atomics.store(current, 0, number);
  const { target, bytes, dice } = inputAt(number);
  const tally = tallies.get(target.name) ?? { inputs: 0, taken: 0, faults: 0, ms: 0 };
  tallies.set(target.name, tally);
  const startedAt = performance.now();
  let isTaken = false;
  slip = undefined;
  try {
    await target.read(bytes, dice);
    isTaken = true;
  } catch (error) {
    if (!(error instanceof InputError)) slip = error;
  }
  tally.ms += performance.now() - startedAt;
  tally.inputs++;
  if (slip === undefined) tally.taken += Number(isTaken);
  else {
    tally.faults++;
    const stack = String((slip as Error).stack ?? slip);
    // One input stands for all that fail at the same place.
    const place = /^\s+at .*file:.*/m.exec(stack)?.[0] ?? stack;
    if (!faults.has(place))
      faults.set(place, { input: number, place, cause: `${target.name}: ${stack}` });
  }
}
parentPort?.postMessage({ tallies, faults: [...faults.values()] });
