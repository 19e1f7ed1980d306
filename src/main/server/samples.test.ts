import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { installPath } from '../install-paths.ts';
import { replay } from '../replay/replay.ts';
import { scratchStore } from '../testing/scratch.ts';
import { addSamples, addTour } from './samples.ts';

test('the shipped recordings open whole, once, and replay as they were made', async () => {
  const folder = installPath('resources', 'samples');
  const names = readdirSync(folder).toSorted();
  const store = await scratchStore();
  const samples = await addSamples(store);
  expect(await addSamples(store)).toEqual(samples);
  expect(await store.list({ limit: 50, offset: 0 })).toHaveLength(names.length);

  for (const [index, { id, modelCalls }] of samples.entries()) {
    expect((await store.export(id)).text).toBe(readFileSync(join(folder, names[index]), 'utf8'));
    const { result } = await replay(await store.events(id), null);
    expect(result).toMatchObject({ matchedCalls: modelCalls, divergence: null });
  }
});

test("the tour's recording replays as it was made", async () => {
  const store = await scratchStore();
  const { id } = await addTour(store);
  const { result } = await replay(await store.events(id), null);
  expect(result).toMatchObject({ matchedCalls: 3, divergence: null });
});
