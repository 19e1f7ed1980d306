import { dataFolder } from '../data-folder.ts';
import { Receiver } from '../otlp/receiver.ts';
import { findRunningCore } from '../server/address.ts';
import { openStore, type Store } from '../store/store.ts';

/** A core that was killed may have taken spans whose steps it did not live to make. */
async function finishSpans(store: Store, home: string): Promise<void> {
  if ((await store.unsettledSpanTraces()).length === 0 || (await findRunningCore(home))) return;
  // What fails here is tried again at the next start, and must not stop this command.
  const receiver = new Receiver(home, () => undefined);
  receiver.wake();
  await receiver.close();
}

export async function withStore<Result>(work: (store: Store) => Promise<Result>): Promise<Result> {
  const home = dataFolder();
  const store = await openStore(home);
  try {
    await finishSpans(store, home);
    return await work(store);
  } finally {
    await store.close();
  }
}
