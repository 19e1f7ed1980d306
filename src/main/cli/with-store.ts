import { dataFolder } from '../data-folder.ts';
import { openStore, type Store } from '../store/store.ts';

export async function withStore<Result>(work: (store: Store) => Promise<Result>): Promise<Result> {
  const store = await openStore(dataFolder());
  try {
    return await work(store);
  } finally {
    await store.close();
  }
}
