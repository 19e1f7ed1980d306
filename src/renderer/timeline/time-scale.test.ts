import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { Step } from '../../shared/trace/step.ts';
import { APPROVED_RUN, step } from '../playback/testing/steps.ts';
import { lullsOf } from './lulls.ts';
import { tickLabel, ticksOf } from './ticks.ts';
import { timeScale } from './time-scale.ts';
import { timeWindow } from './time-window.ts';

const DAY_MS = 86_400_000;
const TWO_RUNS = [
  ...APPROVED_RUN,
  step('again', 'user', [3 * DAY_MS, 3 * DAY_MS]),
  step('reply', 'model', [3 * DAY_MS, 3 * DAY_MS + 1000]),
];
const scale = timeScale({ fromMs: 0, toMs: 3 * DAY_MS + 1000 }, lullsOf(TWO_RUNS));

describe('lulls', () => {
  test('are the gaps between runs, and the waits in which nothing else works', () => {
    expect(lullsOf(TWO_RUNS)).toEqual([
      { reason: 'wait', fromMs: 400, toMs: 60_400 },
      { reason: 'idle', fromMs: 61_000, toMs: 3 * DAY_MS },
    ]);
  });

  test('include approvals that are still open', () => {
    const held = ['a', 'b'].flatMap((id) => [
      step(id, 'tool', [10]),
      step(`allow ${id}`, 'approval', [12], { parent: id }),
    ]);
    expect(lullsOf(held)).toEqual([{ reason: 'wait', fromMs: 12, toMs: Infinity }]);
  });

  test('include a wait that was cancelled just after its call', () => {
    const steps = [step('a', 'tool', [0, 900]), step('b', 'approval', [1, 901], { parent: 'a' })];
    expect(lullsOf(steps)).toEqual([{ reason: 'wait', fromMs: 1, toMs: 901 }]);
  });

  test('include pauses, behind which parallel calls wait, and the gap before a resume', () => {
    const added = { changes: [{ kind: 'message', at: 999, isAdded: true }] } as Partial<Step>;
    const steps = [
      step('ask', 'user', [0, 0]),
      step('before the model', 'pause', [1, 1000]),
      step('added', 'user', [999, 999], added),
      step('decide', 'model', [1000, 1100]),
      step('a', 'tool', [1100, 5050], { parent: 'decide', activeAt: 5001 }),
      step('b', 'tool', [1100, 5060], { parent: 'decide', activeAt: 5002 }),
      step('before a', 'pause', [1101, 5000], { parent: 'a' }),
      step('after b', 'pause', [5061, 9000], { parent: 'b', status: 'cancelled' }),
      step('connect', 'discovery', [DAY_MS + 1, DAY_MS + 50]),
    ];
    expect(lullsOf(steps, [DAY_MS])).toEqual([
      { reason: 'wait', fromMs: 0, toMs: 1000 },
      { reason: 'wait', fromMs: 1101, toMs: 5000 },
      { reason: 'wait', fromMs: 5060, toMs: 9000 },
      { reason: 'idle', fromMs: 9000, toMs: DAY_MS },
    ]);
  });

  test('leave out the part of a pause in which a call still works', () => {
    const steps = [
      step('slow', 'tool', [0, 700], { parent: 'decide', activeAt: 1 }),
      step('held', 'tool', [0], { parent: 'decide' }),
      step('pause', 'pause', [2], { parent: 'held' }),
    ];
    expect(lullsOf(steps)).toEqual([{ reason: 'wait', fromMs: 700, toMs: Infinity }]);
  });
});

describe('the scale', () => {
  test('leaves most of the axis to work, however long the lulls', () => {
    const share = (fromMs: number, toMs: number) =>
      scale.fractionAt(toMs) - scale.fractionAt(fromMs);
    expect(share(400, 60_400) + share(61_000, 3 * DAY_MS)).toBeLessThan(0.25);
    expect(share(100, 300)).toBeCloseTo(share(60_500, 60_700));
  });

  test('keeps a short wait for approval at its true length', () => {
    const short = timeScale({ fromMs: 0, toMs: 1000 }, [
      { reason: 'wait', fromMs: 100, toMs: 400 },
    ]);
    expect(short.fractionAt(400)).toBeCloseTo(0.4);
  });

  test('counts a wait for approval as elapsed, but not the time between runs', () => {
    const elapsed = [-5, 60_400, DAY_MS, scale.endMs].map(scale.elapsedAt);
    expect(elapsed).toEqual([0, 60_400, 61_000, 62_000]);
  });

  test('turns a time into a place and back', async () => {
    const time = fc.integer({ min: scale.startMs, max: scale.endMs });
    await fc.assert(
      fc.property(fc.oneof(time, fc.nat(61_000)), (atMs) => {
        expect(scale.timeAt(scale.fractionAt(atMs))).toBeCloseTo(atMs, 2);
        expect(scale.fractionAt(atMs)).toBeGreaterThan(scale.fractionAt(atMs - 1) - 1e-15);
      }),
      { seed: 1 },
    );
  });

  test('plays work in real time, and each lull in a blink', () => {
    expect(scale.advance(100, 250)).toBe(350);
    expect(scale.advance(300, 100 + 200 + 50)).toBeCloseTo(60_450);
    expect(scale.advance(0, 2401)).toBe(scale.endMs);
  });

  test('holds a trace of one instant', () => {
    const instant = timeScale({ fromMs: 7, toMs: 7 }, []);
    expect([instant.fractionAt(7), instant.timeAt(0.5), instant.advance(7, 9)]).toEqual([0, 7, 7]);
    expect(ticksOf(timeWindow(instant, null, 400))).toEqual([]);
  });
});

describe('the window', () => {
  const whole = timeWindow(scale, null, 424);
  const zoomed = timeWindow(scale, whole.zoomed(4, 150), 424);

  test('zooms around the pointer, and back out to the whole', () => {
    expect(zoomed.timeAt(150)).toBeCloseTo(whole.timeAt(150));
    expect(zoomed.pxPerMs).toBeCloseTo(4 * whole.pxPerMs);
    expect(zoomed.zoomed(1 / 8, 0)).toBeNull();
  });

  test('pans by pixels, and stops at the ends', () => {
    const panned = timeWindow(scale, zoomed.panned(30), 424);
    expect(panned.xAt(zoomed.timeAt(200))).toBeCloseTo(170);
    expect(zoomed.panned(-1e6)?.fromMs).toBe(scale.startMs);
    expect(zoomed.panned(1e6)?.toMs).toBeCloseTo(scale.endMs);
  });

  test('fits a bar with a margin, and an instant without dividing by zero', () => {
    const fitted = timeWindow(scale, whole.fitted({ fromMs: 100, toMs: 300 }), 424);
    expect([fitted.xAt(100), fitted.xAt(300)].map(Math.round)).toEqual([40, 384]);
    const point = timeWindow(scale, whole.fitted({ fromMs: 200, toMs: 200 }), 424);
    expect(point.xAt(200)).toBeCloseTo(212);
  });

  test('has ticks at round times, and none inside a lull', () => {
    const labels = ticksOf(whole).map(({ label }) => label);
    expect(labels).toEqual(['0', '1:00.5', '1:01.0', '1:01.5', '1:02.0']);
  });
});

test.each([
  [0.30000000000000004, 0.1, '0.3 ms'],
  [150, 50, '150 ms'],
  [1050, 50, '1.05 s'],
  [400, 200, '0.4 s'],
  [30_000, 10_000, '30 s'],
  [3_665_000, 5000, '1:01:05'],
])('labels a tick at %d ms, %d ms from the next, as %s', (elapsedMs, intervalMs, label) => {
  expect(tickLabel(elapsedMs, intervalMs)).toBe(label);
});
