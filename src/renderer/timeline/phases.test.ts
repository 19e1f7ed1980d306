import { expect, test } from 'vitest';
import { nestSteps } from '../playback/step-tree.ts';
import { APPROVED_RUN, step } from '../playback/testing/steps.ts';
import { figuresOf } from './figures.ts';
import { barOf, type Bar } from './phases.ts';
import { timeScale } from './time-scale.ts';

const END_MS = 61_000;
const scale = timeScale({ fromMs: 0, toMs: END_MS }, []);
const save = nestSteps(APPROVED_RUN)[3]!;
const barAlone = (...args: Parameters<typeof step>) =>
  barOf(nestSteps([step(...args)])[0]!, null, END_MS);
const phasesOf = (bar: Bar | null) => bar?.phases.map((p) => `${p.kind} ${p.fromMs}-${p.toMs}`);

test('a model call is split at its first token, and shows the wait before a retry', () => {
  const retries = [{ at: 40, reason: 'HTTP 429', waitMs: 100 }];
  const bar = barAlone('m', 'model', [0, 1500.25], { activeAt: 200, retries });
  expect(phasesOf(bar)).toEqual(['lead 0-200', 'work 200-1500.25', 'backoff 40-140']);
  expect(Object.fromEntries(figuresOf(bar!, scale))).toEqual({
    Start: '0 ms',
    Duration: '1,500.3 ms',
    'First token': '200 ms',
    Streaming: '1,300.3 ms',
    'Retry 1': 'HTTP 429 (wait 100 ms)',
  });
});

test('a reply that was not streamed claims no first token', () => {
  const bar = barAlone('m', 'model', [0, 300]);
  expect(phasesOf(bar)).toEqual(['work 0-300']);
  expect(figuresOf(bar!, scale).map(([name]) => name)).toEqual(['Start', 'Duration']);
});

test('a held call shows its wait apart from its work, as far as the playhead', () => {
  expect(barOf(save, 300, END_MS)).toBeNull();
  expect(phasesOf(barOf(save, 5000, END_MS))).toEqual(['lead 301-5000', 'approval 304-5000']);
  expect(phasesOf(barOf(save, null, END_MS))).toEqual([
    'lead 301-60400',
    'work 60400-60500',
    'approval 304-60400',
  ]);
});

test('an open step reaches the present, and unknown times are not made up', () => {
  expect(barAlone('t', 'tool', [10])?.toMs).toBe(END_MS);
  expect(barAlone('t', 'tool', [null, null])).toBeNull();
  const endless = barAlone('t', 'tool', [10, null]);
  expect(endless?.toMs).toBe(10);
  expect(figuresOf(endless!, scale)).toContainEqual(['Duration', 'Unknown']);
});
