import { Worker } from 'node:worker_threads';
import { InputError } from '../../shared/errors.ts';
import { entryPath } from '../install-paths.ts';
import type { Operations } from './operations.ts';
import type { StoreReply, StoreRequest } from './worker.ts';

/** The store's operations, run in a worker because SQLite blocks. */
export type Store = {
  [Name in keyof Operations]: (
    ...args: Parameters<Operations[Name]>
  ) => Promise<ReturnType<Operations[Name]>>;
};

export async function openStore(home: string): Promise<Store> {
  const worker = new Worker(entryPath('store-worker'), { workerData: home, execArgv: [] });
  const waiting: PromiseWithResolvers<unknown>[] = [];
  let stopped: Error | undefined;

  function stop(reason: Error): void {
    stopped ??= reason;
    for (const request of waiting.splice(0)) request.reject(stopped);
  }

  worker.on('error', stop);
  worker.on('exit', () => stop(new Error('The store is closed.')));
  worker.on('message', (reply: StoreReply) => {
    const request = waiting.shift();
    if ('result' in reply) request?.resolve(reply.result);
    else request?.reject(reply.isInputError ? new InputError(reply.error) : new Error(reply.error));
  });

  async function send(name: StoreRequest['name'], args: unknown[]): Promise<unknown> {
    if (stopped) throw stopped;
    worker.postMessage({ name, args } satisfies StoreRequest);
    const request = Promise.withResolvers<unknown>();
    waiting.push(request);
    try {
      return await request.promise;
    } finally {
      if (name === 'close') await worker.terminate();
    }
  }

  try {
    await send('interruptOrphans', []);
  } catch (error) {
    await worker.terminate();
    throw error;
  }
  return new Proxy({} as Store, {
    // Without the exception for `then`, awaiting the store would call the worker.
    get: (_target, name: StoreRequest['name'] | 'then') =>
      name === 'then' ? undefined : (...args: unknown[]) => send(name, args),
  });
}
