import type { Worker } from 'node:worker_threads';
import { InputError } from '../../shared/errors.ts';
import { entryPath, type CORE_ENTRIES } from '../install-paths.ts';
import type { ThreadReply, ThreadRequest } from './answer-requests.ts';
import { startWorker } from './safe-end.ts';

/** Left to itself, V8 lets a busy thread gather over 100 MB of garbage, and keeps that memory. */
const YOUNG_GENERATION_MB = 6;

export interface ThreadOptions {
  entry: keyof typeof CORE_ENTRIES;
  workerData: unknown;
  /** The error of every request once the thread has ended. */
  whenEnded: string;
}

/** A worker that runs `answerRequests`. */
export class Thread {
  readonly #worker: Worker;
  readonly end: () => Promise<void>;
  readonly #waiting: PromiseWithResolvers<unknown>[] = [];
  #stopped: Error | undefined;
  /** Called when the last request that was waiting has its answer. */
  onIdle: (() => void) | undefined;

  constructor({ entry, workerData, whenEnded }: ThreadOptions) {
    const resourceLimits = { maxYoungGenerationSizeMb: YOUNG_GENERATION_MB };
    const started = startWorker(entryPath(entry), { workerData, execArgv: [], resourceLimits });
    [this.#worker, this.end] = [started.worker, started.end];
    this.#worker.on('error', (error: Error) => this.#stop(error));
    this.#worker.on('exit', () => this.#stop(new Error(whenEnded)));
    this.#worker.on('message', (reply: ThreadReply) => {
      const request = this.#waiting.shift();
      if ('result' in reply) request?.resolve(reply.result);
      else request?.reject(new (reply.isInputError ? InputError : Error)(reply.error));
      if (this.isIdle) this.onIdle?.();
    });
  }

  get isIdle(): boolean {
    return this.#waiting.length === 0;
  }

  get isStopped(): boolean {
    return this.#stopped !== undefined;
  }

  async ask(request: ThreadRequest): Promise<unknown> {
    if (this.#stopped) throw this.#stopped;
    this.#worker.postMessage(request);
    const answer = Promise.withResolvers<unknown>();
    this.#waiting.push(answer);
    return answer.promise;
  }

  #stop(reason: Error): void {
    this.#stopped ??= reason;
    for (const request of this.#waiting.splice(0)) request.reject(this.#stopped);
    this.onIdle?.();
  }
}
