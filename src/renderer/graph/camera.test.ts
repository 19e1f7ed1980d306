import { expect, test } from 'vitest';
import { nestSteps } from '../playback/step-tree.ts';
import { APPROVED_RUN } from '../playback/testing/steps.ts';
import { frame, isInView, reveal } from './camera.ts';
import { layOut } from './layout.ts';

const pane = { width: 640, height: 330 };
const from = { x: 0, y: 0, zoom: 1 };
const framing = { pane, from, fit: 'readable', growing: false } as const;

test('a typical run is whole and readable in a small pane', () => {
  const { nodes, height } = layOut(nestSteps(APPROVED_RUN));
  const viewport = frame({ ...framing, graphHeight: height });
  expect(viewport.zoom).toBeGreaterThanOrEqual(0.85);
  for (const node of nodes) expect(reveal(viewport, pane, node, height)).toEqual(viewport);
});

test('a long run stays readable unless it is asked to fit', () => {
  expect(frame({ ...framing, graphHeight: 1000 }).zoom).toBe(0.85);
  expect(frame({ ...framing, graphHeight: 1000, fit: 'whole' }).zoom).toBeLessThan(0.33);
});

test('a growing run keeps its place while it fits', () => {
  const at = (graphHeight: number) => frame({ ...framing, graphHeight, growing: true });
  expect(at(200)).toEqual(at(44));
});

test('revealing shows a node with some of what follows it, and keeps the zoom', () => {
  const node = { x: 10, y: 5000, width: 200, height: 44 };
  const viewport = reveal(from, pane, node, 5044);
  expect(viewport).toEqual({ x: 0, y: 330 - 5044 - 12, zoom: 1 });
  expect(reveal(from, pane, node, 9000).y).toBe(viewport.y - 48);
  expect([isInView(from, pane, node), isInView(viewport, pane, node)]).toEqual([false, true]);
});
