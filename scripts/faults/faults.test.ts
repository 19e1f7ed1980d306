import { copyFileSync } from 'node:fs';
import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { databasePath } from '../../src/main/store/database.ts';
import { openStore } from '../../src/main/store/store.ts';
import { record } from '../../src/main/store/testing/record.ts';
import { scratchFolder } from '../../src/main/testing/scratch.ts';
import { exchange } from '../../src/shared/trace/testing/events.ts';
import { overwrite } from './bad-files.ts';
import { checkFolder, requireKept } from './check-folder.ts';
import { runKills } from './kills.ts';
import { requireClear } from './refusals.ts';
import { writeAtOnce } from './writers.ts';

test('a kill during a run, an import, OTLP ingest or a migration loses nothing', async () => {
  const counts = await runKills(4, 1);
  expect([...counts.values()].map(({ kills }) => kills)).toEqual([1, 1, 1, 1]);
  for (const during of ['A run in the app', 'An import of the command', 'OTLP ingest']) {
    expect(counts.get(during)?.found).toBeGreaterThan(0);
  }
});

test('the app and eight commands write at once to a fresh folder', async () => {
  expect((await writeAtOnce(1)).traces).toBeGreaterThanOrEqual(14);
});

test('the checks fail on a lost event, a lost trace, a broken index, a bad page and raw words', async () => {
  const home = scratchFolder();
  const store = await openStore(home);
  const id = await record(store, exchange('Hi', 'Hello'));
  await store.close();
  const stored = await checkFolder(home);
  const { events } = stored.get(id)!;
  const seen = (traceId: string, shown: typeof events) => new Map([[traceId, { events: shown }]]);
  requireKept(stored, seen(id, events.slice(0, 3)));
  expect(() => requireKept(stored, seen(id, [...events, events[0]!]))).toThrow('lost events');
  expect(() => requireKept(stored, seen('other', events))).toThrow('lost events');

  const unindexed = scratchFolder();
  copyFileSync(databasePath(home), databasePath(unindexed));
  const db = new Sqlite(databasePath(unindexed)).unsafeMode();
  db.exec('DELETE FROM texts_data WHERE id > 10').close();
  await expect(checkFolder(unindexed)).rejects.toThrow(/fts5/i);
  overwrite(home, 8192);
  await expect(checkFolder(home)).rejects.toThrow('is damaged');
  expect(() => requireClear('ENOSPC: the disk is full', /full/)).toThrow('ENOSPC');
});
