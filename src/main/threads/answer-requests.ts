import { parentPort } from 'node:worker_threads';
import { InputError, messageOf } from '../../shared/errors.ts';

export interface ThreadRequest<Name extends string = string> {
  name: Name;
  args: unknown[];
}

/** Replies come in the order of the requests. */
export type ThreadReply = { result: unknown } | { error: string; isInputError: boolean };

/** JSON that is ready to send. As a result, it leaves its thread without being copied or parsed. */
export const jsonBytes = (value: unknown): Uint8Array<ArrayBuffer> =>
  new TextEncoder().encode(JSON.stringify(value));

function refuse(error: unknown): void {
  const isInputError = error instanceof InputError;
  parentPort?.postMessage({ error: messageOf(error), isInputError } satisfies ThreadReply);
}

function reply(result: unknown): void {
  // A Buffer may share its memory with others.
  const isMovable = result instanceof Uint8Array && !Buffer.isBuffer(result);
  const moved = isMovable && result.buffer instanceof ArrayBuffer ? [result.buffer] : [];
  parentPort?.postMessage({ result } satisfies ThreadReply, moved);
}

/** The worker's end of a `Thread`. One that answers with promises is sent one request at a time. */
export function answerRequests<Name extends string>(
  answer: (request: ThreadRequest<Name>) => unknown,
): void {
  parentPort?.on('message', (request: ThreadRequest<Name>) => {
    try {
      const result = answer(request);
      if (result instanceof Promise) result.then(reply).catch(refuse);
      else reply(result);
    } catch (error) {
      refuse(error);
    }
  });
}
