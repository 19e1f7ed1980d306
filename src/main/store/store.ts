import { Pool } from '../threads/pool.ts';
import { Thread } from '../threads/thread.ts';
import type { Operations } from './operations.ts';
import { READS } from './reads.ts';
import { RepeatedLists } from './repeated-lists.ts';
import type { StoreSettings } from './worker.ts';

/**
 * The store's operations, run in workers because SQLite blocks. Writes keep their order. A read
 * sees every write that was answered before it was asked, and may overtake one that was not.
 */
export type Store = {
  [Name in keyof Operations]: (
    ...args: Parameters<Operations[Name]>
  ) => Promise<ReturnType<Operations[Name]>>;
};

const READERS = { size: 2, patienceMs: 30, idleMs: 15_000 };
const BREAKPOINTS_KEPT_MS = 1000;

export function storeOver(send: (name: keyof Operations, args: unknown[]) => Promise<unknown>) {
  return new Proxy({} as Store, {
    // Without the exception for `then`, awaiting the store would be an operation.
    get: (_target, name: keyof Operations | 'then') =>
      name === 'then' ? undefined : (...args: unknown[]) => send(name, args),
  });
}

/** One thread does everything, until reads have to wait for it. They then get threads of their own. */
export async function openStore(home: string): Promise<Store> {
  const threadFor = (access: StoreSettings['access']) =>
    ({
      entry: 'store-worker',
      workerData: { home, access } satisfies StoreSettings,
      whenEnded: 'The store is closed.',
    }) as const;
  const writer = new Thread(threadFor('write'));
  try {
    await writer.ask({ name: 'interruptOrphans', args: [] });
  } catch (error) {
    await writer.end();
    throw error;
  }
  const greeting = { name: 'latestCursor', args: [] };
  const readers = new Pool({ ...threadFor('read'), ...READERS, helper: writer, greeting });

  async function close(): Promise<void> {
    await readers.settled();
    // The last connection to close empties the write-ahead log, which only the writer may do.
    await readers.close();
    await writer.ask({ name: 'close', args: [] }).finally(() => writer.end());
  }

  const lists = new RepeatedLists();
  // A run asks for them before and after each step. Only another process's change comes late.
  let breakpoints: { asked: Promise<unknown>; at: number } | undefined;

  return storeOver(async (name, args) => {
    switch (name) {
      case 'close':
        return close();
      case 'append': {
        const [id, events] = args as Parameters<Operations['append']>;
        return writer.ask({ name, args: [id, lists.shorten(id, events)] });
      }
      case 'breakpoints':
        if (!breakpoints || performance.now() - breakpoints.at > BREAKPOINTS_KEPT_MS) {
          breakpoints = { asked: readers.ask({ name, args }), at: performance.now() };
        }
        return breakpoints.asked;
      case 'setBreakpoints':
        return writer.ask({ name, args }).finally(() => (breakpoints = undefined));
      default:
        return (READS.has(name) ? readers : writer).ask({ name, args });
    }
  });
}
