import { expect, test } from 'vitest';
import { runBatch } from './run.ts';

test('changed inputs are taken or refused, and none crashes or hangs a parser', async () => {
  const { tallies, faults } = await runBatch({ seed: 1, first: 0, count: 3000 });
  expect(faults).toEqual([]);
  expect(tallies.size).toBe(14);
  // A sample that its reader no longer takes would test only the refusal.
  for (const [name, { inputs, taken }] of tallies)
    expect(taken / inputs, name).toBeGreaterThan(0.1);
});
