import { expect, test } from 'vitest';
import { importFirst } from '../testing/digest.ts';

const called = (name: string, args: object) => [
  {
    role: 'assistant',
    content: null,
    tool_calls: [{ id: 'c', function: { name, arguments: JSON.stringify(args) } }],
  },
  { role: 'tool', tool_call_id: 'c', content: 'Done' },
];
const traj = [
  { role: 'user', content: 'Two tables, please.' },
  ...called('book', { day: 'Mon', guests: [{ name: 'Ada' }], remark: 'window' }),
  ...called('book', { day: 'Tue', guests: [{ name: 'Bo' }] }),
  { role: 'assistant', content: 'Booked.' },
];
const actions = [
  { name: 'book', kwargs: { day: 'Tue', guests: [{ name: 'Cy' }], seats: 2 } },
  { name: 'book', kwargs: { guests: [{ name: 'Ada' }], day: 'Mon' } },
  { name: 'pay', kwargs: { sum: 40 } },
];
const info = { task: { actions }, reward_info: { info: { outputs: { '40': false, Mon: true } } } };

test('a failed task shows where the run left the expected calls', () => {
  const { findings, status } = importFirst({ reward: 0, info, traj });
  expect(status).toBe('ok');
  expect(findings.map(({ step, title, message }) => [step, title, message])).toEqual([
    [
      'model-2',
      'Missed action',
      'book got other arguments than the task expects: guests[0].name was "Bo" and should be "Cy"; seats was missing and should be 2.',
    ],
    [
      'model-3',
      'Missed action',
      'The task expects a call that was never made: pay with {"sum":40}',
    ],
    ['model-3', 'Failed task', 'The benchmark gave this run a reward of 0. No reply said 40.'],
  ]);
});

test('a task that passed, or a reward with no task, is no finding', () => {
  expect(importFirst({ reward: 1, info, traj }).codes).toEqual([]);
  expect(importFirst({ reward: 0, traj }).codes).toEqual([]);
});
