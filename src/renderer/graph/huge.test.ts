import { expect, test } from 'vitest';
import type { Step } from '../../shared/trace/step.ts';
import { momentsOf } from '../playback/moments.ts';
import { foldRows, nestSteps } from '../playback/step-tree.ts';
import { step } from '../playback/testing/steps.ts';
import { lullsOf } from '../timeline/lulls.ts';
import { ticksOf } from '../timeline/ticks.ts';
import { timeScale } from '../timeline/time-scale.ts';
import { timeWindow } from '../timeline/time-window.ts';
import { layOut } from './layout.ts';
import { shapeOf } from './shape.ts';

/** Enough to overflow the stack in a recursion, and to hang anything that is quadratic. */
const COUNT = 30_000;

const SHAPES: Record<string, (id: string, at: number) => Step> = {
  'calls of one reply': (id, at) =>
    at === 0 ? step(id, 'model', [0, 1]) : step(id, 'tool', [1, 2], { parent: '0', name: 'call' }),
  'agents inside each other': (id, at) =>
    step(id, 'group', [at, COUNT], { role: 'agent', ...(at > 0 && { group: String(at - 1) }) }),
  'turns with a lull between': (id, at) =>
    step(id, at % 2 === 0 ? 'user' : 'model', [10 * at, 10 * at + 5], { name: 'turn' }),
};

test.each(Object.entries(SHAPES))('no step is lost among a great many %s', (_, make) => {
  const steps = Array.from({ length: COUNT }, (__, at) => make(String(at), at));
  const rows = nestSteps(steps);
  const { nodes } = layOut(rows);
  expect([rows.length, nodes.length]).toEqual([COUNT, COUNT]);
  expect(nodes.at(-1)?.row.step).toBe(steps.at(-1));
  expect(foldRows(rows, new Set(['0']))).toHaveLength(COUNT - rows[0]!.descendants);
  expect(shapeOf(steps, 'calls').nodes.length).toBeLessThan(5);

  const whole = { fromMs: 0, toMs: momentsOf(steps).at(-1)!.atMs };
  const ticks = ticksOf(timeWindow(timeScale(whole, lullsOf(steps)), null, 800));
  expect(ticks.at(-1)?.xPx).toBeGreaterThan(600);
});
