import { expect, test } from 'vitest';
import { momentAfter, momentAt, momentBefore, momentsOf, settle } from './moments.ts';
import { step } from './testing/steps.ts';

const moments = momentsOf([
  step('model', 'model', [10, 50], { activeAt: 30, retries: [{ at: 20, reason: '', waitMs: 5 }] }),
  step('tool', 'tool', [50, 90], { progress: [{ at: 70, fraction: null, text: null }] }),
  step('untimed', 'tool', [null, null]),
]);

test('holds each known time, and gives a shared one to the later step', () => {
  expect(moments.map((moment) => `${moment.atMs} ${moment.step}`)).toEqual([
    '10 model',
    '20 model',
    '30 model',
    '50 model',
    '50 tool',
    '70 tool',
    '90 tool',
  ]);
  expect(momentAt(moments, 50)?.step).toBe('tool');
});

test.each([
  [5, undefined, undefined, 10],
  [30, 20, 30, 50],
  [31, 30, 30, 50],
  [90, 70, 90, undefined],
])('finds the moments around %d', (atMs, ...expected) => {
  const found = [momentBefore, momentAt, momentAfter].map((find) => find(moments, atMs)?.atMs);
  expect(found).toEqual(expected);
});

test('a settled playhead stands still between moments', () => {
  expect([null, 5, 30, 49].map((at) => settle(moments, at))).toEqual([null, -Infinity, 30, 30]);
});
