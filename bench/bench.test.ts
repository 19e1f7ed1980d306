import { expect, test } from 'vitest';
import { scratchFolder } from '../src/main/testing/scratch.ts';
import { measure } from './measure.ts';
import { compare } from './peers/section.ts';
import type { Trial } from './peers/trial.ts';
import { resultOf, table } from './report.ts';
import type { PeerFigure, Row } from './section.ts';
import { bareLoop } from './subjects/bare-loop.ts';
import { loopscope } from './subjects/loopscope.ts';
import { onDisk, SHAPES, WORKLOADS } from './workloads.ts';

test('a workload is the same bytes, held or on disk, in requests of at most 512 spans', () => {
  const [wide, again] = [WORKLOADS.wide(0.06), onDisk(SHAPES.wide(0.06), scratchFolder())];
  expect(wide).toMatchObject({ traces: 1, spans: 600, requests: { length: 2 } });
  expect(Buffer.concat(wide.requests).equals(Buffer.concat([...again.requests]))).toBe(true);
  expect(WORKLOADS.long(0.05)).toMatchObject({ traces: 1, spans: 20 });
});

test('Many comes to 175 MB, and no two of its spans share an id', () => {
  const many = WORKLOADS.many(0.01);
  expect(Math.round((100 * many.bytes) / 1e6)).toBe(175);
  expect(new Set(Array.from(many.generate(), ({ spanId }) => spanId)).size).toBe(100);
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
  await expect(measure(bareLoop, workload)).rejects.toThrow('A search found 0 traces');
  await expect(measure(bareLoop, { ...workload, spans: 21 }, 100)).rejects.toThrow('all of Many');
});

const beside = (...peers: Omit<PeerFigure, 'name'>[]): Row => ({
  measure: 'Open',
  value: 100,
  unit: 'ms',
  timesBetter: 10,
  peers: peers.map((peer, at) => ({ name: 'AB'.charAt(at), ...peer })),
});

test.each([
  ['met', beside({ value: 1000 }, { value: 5000 })],
  ['met', beside({ value: 1000, isLowerBound: true })],
  ['missed', beside({ value: 5000 }, { value: 900 })],
  ['missed', { ...beside({ value: 5000 }), atMost: 99 }],
  ['unknown', beside({ value: 900, isLowerBound: true }, { value: 5000 })],
  ['unknown', beside({ value: 5000 }, { value: null, hasFailed: true })],
  ['unknown', beside()],
])('a target is judged against the better peer: %s, case %#', (result, row) => {
  expect(resultOf(row)).toBe(result);
});

test('a table marks a lower bound, and refuses a figure that is no number', () => {
  const row = beside({ value: 2000, isLowerBound: true }, { value: null, note: 'did not open' });
  expect(table([row]).split('\n')).toEqual([
    '| Measure | Loopscope | A        | B            | Lead     | Target     | Result |',
    '| ------- | --------- | -------- | ------------ | -------- | ---------- | ------ |',
    '| Open    | 100 ms    | over 2 s | did not open | over 20× | 10× better | met    |',
    '',
  ]);
  expect(() => table([{ ...row, value: Number.NaN }])).toThrow('"Open" has no figure');
});

test("Loopscope's own timeout fails the comparison", () => {
  const trial: Trial = { queryable: { value: 300_000, isLowerBound: true } };
  expect(() => compare([trial], [])).toThrow('did not finish "Many: until all is queryable"');
});
