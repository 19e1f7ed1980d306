import { parentPort, workerData } from 'node:worker_threads';
import { InputError, messageOf } from '../../shared/errors.ts';
import { explainDatabaseError } from './database.ts';
import { openOperations, type Operations } from './operations.ts';

export interface StoreRequest {
  name: keyof Operations;
  args: unknown[];
}

/** Replies come in the order of the requests. */
export type StoreReply = { result: unknown } | { error: string; isInputError: boolean };

const home = String(workerData);
let operations: Operations | undefined;

function answer({ name, args }: StoreRequest): StoreReply {
  try {
    operations ??= openOperations(home);
    return { result: Reflect.apply(operations[name], undefined, args) };
  } catch (thrown) {
    const error = explainDatabaseError(thrown, home);
    return { error: messageOf(error), isInputError: error instanceof InputError };
  }
}

parentPort?.on('message', (request: StoreRequest) => parentPort?.postMessage(answer(request)));
