import { expect, test } from 'vitest';
import { nestSteps, stateAt } from './step-tree.ts';
import { accessibleName } from './step-words.ts';
import { APPROVED_RUN, step } from './testing/steps.ts';

const rows = nestSteps(APPROVED_RUN);
const save = rows[3]!;

test('puts an approval under its call, ahead of a sibling call that began earlier', () => {
  expect(rows.map((row) => [row.step.id, row.depth, row.callNumber])).toEqual([
    ['ask', 0, null],
    ['connect', 0, null],
    ['decide', 0, 1],
    ['save', 1, null],
    ['allow', 2, null],
    ['look', 1, null],
    ['answer', 0, 2],
  ]);
});

test('loses no step whose parent is missing, later or itself', () => {
  const odd = [
    step('a', 'tool', [0, 1], { parent: 'gone' }),
    step('b', 'tool', [0, 1], { parent: 'c' }),
    step('c', 'tool', [0, 1], { parent: 'b' }),
    step('d', 'tool', [0, 1], { parent: 'd' }),
  ];
  expect(nestSteps(odd).map((row) => row.step)).toEqual(odd);
});

test('a call waits exactly while its approval is open', () => {
  const statuses = [300, 303, 304, 60_399, 60_400, 60_500].map((at) => stateAt(save, at)?.status);
  expect(statuses).toEqual([undefined, 'running', 'waiting', 'waiting', 'running', 'ok']);
});

test('a name gives the outcome only once it has happened', () => {
  const nameAt = (at: number | null) => accessibleName(save, stateAt(save, at));
  expect(nameAt(0)).toBe('Tool call: save, not started yet');
  expect(nameAt(1000)).toBe('Tool call: save, Waiting for approval');
  expect(nameAt(null)).toBe('Tool call: save, Done, Saved, 100 ms');
});
