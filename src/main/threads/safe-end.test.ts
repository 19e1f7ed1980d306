import { once } from 'node:events';
import { expect, test } from 'vitest';
import { startWorker } from './safe-end.ts';

const SCRIPT = `
  const { parentPort, workerData: counts } = require('node:worker_threads');
  import(${JSON.stringify(new URL('./safe-end.ts', import.meta.url))}).then(({ uninterrupted }) => {
    for (;;) uninterrupted(() => {
      counts[0]++;
      parentPort.postMessage('inside');
      Atomics.wait(counts, 2, 0, 100);
      counts[1]++;
    });
  });`;

test('a busy thread is ended between two pieces of guarded work, and never in one', async () => {
  const counts = new Int32Array(new SharedArrayBuffer(12));
  const { worker, end } = startWorker(SCRIPT, { eval: true, workerData: counts, execArgv: [] });
  await once(worker, 'message');
  await end();
  const [begun, finished] = counts;
  expect(finished).toBe(begun);
});
