import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { databasePath } from '../../src/main/store/database.ts';
import { openStore, type Store } from '../../src/main/store/store.ts';
import { messageOf } from '../../src/shared/errors.ts';
import { exchange, timed } from '../../src/shared/trace/testing/events.ts';
import { checkFolder, scratch } from './check-folder.ts';
import { succeed } from './product.ts';
import { requireClear } from './refusals.ts';
import { SAMPLE } from './workloads.ts';

const PAGE_SIZE_OFFSET = 16;
const SECTOR_BYTES = 512;

async function useEverything(store: Store, id: string): Promise<void> {
  await store.list({ search: 'umbrella', limit: 50, offset: 0 });
  await store.report(id);
  await store.events(id);
  await store.export(id);
  const added = await store.create({ title: 'New', agentPath: null, rerunOf: null });
  await store.append(added, timed(exchange('Hi', 'Hello')));
  await store.rebuild(id);
  await store.delete(id);
}

/** Spoils one page at a time, whole or in its last sector. What then fails must name the cause. */
export async function checkEachPage(): Promise<string> {
  using folder = scratch();
  const home = folder.path;
  await succeed({ home }, 'import', SAMPLE);
  const [id = ''] = (await checkFolder(home)).keys();
  const sound = readFileSync(databasePath(home));
  const pageBytes = sound.readUInt16BE(PAGE_SIZE_OFFSET);
  let [tried, noticed] = [0, 0];
  for (let end = pageBytes; end <= sound.length; end += pageBytes) {
    for (const length of [pageBytes, SECTOR_BYTES]) {
      for (const ending of ['-wal', '-shm']) rmSync(databasePath(home) + ending, { force: true });
      writeFileSync(databasePath(home), Buffer.from(sound).fill('junk', end - length, end));
      tried++;
      try {
        const store = await openStore(home);
        await useEverything(store, id).finally(() => store.close());
      } catch (error) {
        noticed++;
        requireClear(messageOf(error), /loopscope\.db is damaged/);
      }
    }
  }
  return `${noticed} of ${tried} were met, and named`;
}
