import Sqlite from 'better-sqlite3';
import { expect, onTestFinished, test } from 'vitest';
import { addSamples } from '../server/samples.ts';
import { scratchFolder, scratchStore } from '../testing/scratch.ts';
import { databasePath } from './database.ts';
import { directOperations } from './direct.ts';

test('reads are answered while a write waits for another process, and see it once it is done', async () => {
  const home = scratchFolder();
  const store = await scratchStore(home);
  const [{ id, title } = expect.fail('There are no samples.')] = await addSamples(store);
  const cursor = await store.latestCursor();
  const other = new Sqlite(databasePath(home));
  onTestFinished(() => void other.close());

  other.exec('BEGIN IMMEDIATE');
  const renames = [store.rename(id, 'First'), store.rename(id, 'Second')];
  const [trace, steps, tools, news] = await Promise.all([
    store.get(id),
    store.steps(id),
    store.listTools([]),
    store.changesAfter(cursor),
  ]);
  expect(trace.title).toBe(title);
  expect(steps.length).toBeGreaterThan(0);
  expect(tools.length).toBeGreaterThan(0);
  expect(news).toEqual({ cursor, ids: [] });
  await expect(store.get('missing')).rejects.toThrow('There is no trace missing.');

  other.exec('COMMIT');
  await Promise.all(renames);
  const reads = Array.from({ length: 6 }, () => store.get(id));
  expect((await Promise.all(reads)).map((each) => each.title)).toEqual(Array(6).fill('Second'));
  expect((await store.changesAfter(cursor)).ids).toEqual([id]);
  expect(() => directOperations(home, 'read')('rename', [id, 'Third'])).toThrow();
});
