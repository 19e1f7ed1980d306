import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Step } from '../../shared/trace/step.ts';
import { nestSteps } from '../playback/step-tree.ts';
import { anyRun, APPROVED_RUN, step } from '../playback/testing/steps.ts';
import { layOut, linksOf as linksAt, type Rect } from './layout.ts';
import { linkPath } from './link-path.ts';

const nodesOf = (steps: Step[]) => layOut(nestSteps(steps)).nodes;
const linksOf = (steps: Step[]) => nodesOf(steps).flatMap(linksAt);
const placesOf = (steps: Step[]) =>
  Object.fromEntries(nodesOf(steps).map(({ row, x, y }) => [row.step.id, [x, y]]));
const overlap = (a: Rect, b: Rect) =>
  a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
const forAnyRun = (check: (steps: Step[]) => void) =>
  fc.assert(fc.property(anyRun, check), { seed: 1, numRuns: 40 });

test('parallel calls fan out from their model call and join at the next', () => {
  const links = linksOf(APPROVED_RUN).map(
    (link) => `${link.source.step.id}>${link.target.step.id}`,
  );
  expect(links).toEqual([
    'ask>connect',
    'connect>decide',
    'decide>save',
    'save>answer',
    'decide>look',
    'look>answer',
  ]);
});

test('an approval sits on the edge into the call that it holds', () => {
  const [decide, save, allow] = nodesOf(APPROVED_RUN).slice(2);
  expect(allow).toMatchObject({ shape: 'gate', row: { step: { id: 'allow' } } });
  expect(allow!.y + allow!.height / 2).toBe(save!.y + save!.height / 2);
  expect(allow!.x).toBeGreaterThan(decide!.width);
  expect(allow!.x + allow!.width).toBeLessThan(save!.x);
});

test('no node moves as a run grows', async () => {
  await forAnyRun((steps) => {
    const places = placesOf(steps);
    steps.forEach((newest, count) => {
      const sofar = [...steps.slice(0, count), { ...newest, decision: null }];
      expect(places).toMatchObject(placesOf(sofar));
    });
  });
});

test('each step has one node, and no two overlap', async () => {
  await forAnyRun((steps) => {
    const nodes = nodesOf(steps);
    expect(nodes).toHaveLength(steps.length);
    expect(nodes.filter((a) => nodes.some((b) => a !== b && overlap(a, b)))).toEqual([]);
  });
});

test('no edge passes through a card other than its own', async () => {
  await forAnyRun((steps) => {
    const cards = nodesOf(steps).filter(({ shape }) => shape === 'card');
    for (const { source, points } of linksOf(steps)) {
      const crossed = points.slice(1).flatMap(([bx, by], index) => {
        const [ax, ay] = points[index]!;
        const [x, y] = [Math.min(ax, bx), Math.min(ay, by)];
        const line = { x, y, width: Math.abs(bx - ax), height: Math.abs(by - ay) };
        return cards.filter((card) => card.row.step !== source.step && overlap(card, line));
      });
      expect(crossed).toEqual([]);
      expect(linkPath(points)).not.toContain('NaN');
    }
  });
});

test('a call or an approval with no known parent still gets a place', () => {
  const places = placesOf([step('t', 'tool', [0, 1]), step('a', 'approval', [1, 2])]);
  expect(places).toEqual({ t: [0, 0], a: [0, expect.any(Number)] });
});

test('a pause shows while it is open or if it changed a setting, and parts no parallel calls', () => {
  const turn = [
    step('decide', 'model', [0, 1], { decision: 'calls' }),
    step('over', 'pause', [1, 2], { parent: 'decide' }),
    step('a', 'tool', [2], { parent: 'decide' }),
    step('b', 'tool', [2], { parent: 'decide' }),
  ];
  const shapesOf = (...more: Step[]) =>
    nodesOf([...turn, ...more]).map(({ row, shape, x }) => `${row.step.id} ${x ? shape : 'lead'}`);
  expect(shapesOf(step('open', 'pause', [3], { parent: 'a' }))).toEqual([
    'decide lead',
    'a card',
    'open gate',
    'b card',
  ]);
  const changes: Step['changes'] = [{ kind: 'settings', at: 4 }];
  expect(
    shapesOf(
      step('changed', 'pause', [3, 4], { parent: 'a', changes }),
      step('allow', 'approval', [4], { parent: 'a' }),
    ),
  ).toEqual(['decide lead', 'a card', 'allow gate', 'b card', 'changed lead']);
});

test('a connection that is made again shows only if it found something else', () => {
  const connect = (id: string, outcome: string) =>
    step(id, 'discovery', [0, 1], { name: 'server', label: 'Connect to server', outcome });
  const steps = [
    connect('first', '8 tools'),
    step('decide', 'model', [1, 2]),
    connect('same', '8 tools'),
    connect('other', '7 tools'),
  ];
  expect(Object.keys(placesOf(steps))).toEqual(['first', 'decide', 'other']);
});
