import { expect, test } from 'vitest';
import { measure } from './measure.ts';
import { bareLoop } from './subjects/bare-loop.ts';
import { loopscope } from './subjects/loopscope.ts';
import { WORKLOADS } from './workloads.ts';

test('a workload is the same bytes each time, in requests of at most 512 spans', () => {
  const [wide, again] = [WORKLOADS.wide(0.06), WORKLOADS.wide(0.06)];
  expect(wide).toMatchObject({ traces: 1, spans: 600, requests: { length: 2 } });
  expect(Buffer.concat(wide.requests).equals(Buffer.concat(again.requests))).toBe(true);
  expect(WORKLOADS.long(0.05)).toMatchObject({ traces: 1, spans: 20 });
});

test('both subjects store all of a small workload and find the planted word', async () => {
  const workload = WORKLOADS.many(0.014);
  expect(workload).toMatchObject({ traces: 7, spans: 140, search: { traces: 5 } });
  const [own, bare] = [await measure(loopscope, workload), await measure(bareLoop, workload)];
  expect(own.diskBytes).toBeGreaterThan(0);
  expect(bare).toMatchObject({ peakBytes: null, searchMs: expect.any(Number) });
});

test('a subject that finds the wrong traces gets no figures', async () => {
  const workload = { ...WORKLOADS.many(0.002), search: { word: 'nowhere', traces: 1 } };
  await expect(measure(bareLoop, workload, 100)).rejects.toThrow('do not show all of Many');
});
