import type { ThreadRequest } from './answer-requests.ts';
import { Thread, type ThreadOptions } from './thread.ts';

export interface PoolOptions extends ThreadOptions {
  /** The most threads that it starts. */
  size: number;
  /** It starts another once the queue has stood still for this long. */
  patienceMs: number;
  /** A thread's memory is given back after this long without work. */
  idleMs: number;
  /** Has other work of its own, and takes the pool's whenever it is free. */
  helper?: Thread;
  /** Sent to each new thread, which is given work only once it has answered. */
  greeting?: ThreadRequest;
}

type Job = PromiseWithResolvers<unknown> & { request: ThreadRequest };

/** Threads that exist only while there is work for them. No request waits behind a slow one. */
export class Pool {
  readonly #options: PoolOptions;
  /** Oldest first, each with the timer that ends it. */
  readonly #threads = new Map<Thread, NodeJS.Timeout>();
  readonly #queue: Job[] = [];
  readonly #unanswered = new Set<Promise<unknown>>();
  #growth: NodeJS.Timeout | undefined;
  #isClosed = false;

  constructor(options: PoolOptions) {
    this.#options = options;
    if (options.helper) options.helper.onIdle = () => this.#dispatch();
  }

  async ask(request: ThreadRequest): Promise<unknown> {
    if (this.#isClosed) throw new Error(this.#options.whenEnded);
    const job = { ...Promise.withResolvers<unknown>(), request };
    this.#queue.push(job);
    if (!this.#options.helper) this.warm();
    this.#dispatch();
    this.#unanswered.add(job.promise);
    return job.promise.finally(() => this.#unanswered.delete(job.promise));
  }

  /** Has one thread ready, for work that is about to come. */
  warm(): void {
    const [timer] = this.#threads.values();
    if (timer) timer.refresh();
    else if (!this.#isClosed) this.#grow();
  }

  /** Resolves once all that has been asked so far has its answer. */
  async settled(): Promise<void> {
    await Promise.allSettled(this.#unanswered);
  }

  /** What has no answer yet is refused. */
  async close(): Promise<void> {
    this.#isClosed = true;
    clearTimeout(this.#growth);
    for (const { reject } of this.#queue.splice(0)) reject(new Error(this.#options.whenEnded));
    await Promise.all([...this.#threads.keys()].map((thread) => this.#retire(thread)));
  }

  #dispatch(): void {
    const { helper, size, patienceMs } = this.#options;
    for (const thread of [...(helper ? [helper] : []), ...this.#threads.keys()]) {
      // A helper that has stopped refuses at once, so it is never busy.
      while (thread.isIdle && this.#queue[0]) {
        const { request, resolve, reject } = this.#queue[0];
        this.#queue.shift();
        thread.ask(request).then(resolve, reject);
        this.#threads.get(thread)?.refresh();
        clearTimeout(this.#growth);
        this.#growth = undefined;
      }
    }
    if (this.#queue.length === 0 || this.#threads.size >= size) return;
    this.#growth ??= setTimeout(() => {
      this.#growth = undefined;
      if (this.#threads.size < size) this.#grow();
    }, patienceMs);
  }

  #grow(): void {
    const { greeting, idleMs } = this.#options;
    const thread = new Thread(this.#options);
    const timer = setTimeout(
      () => void (thread.isIdle ? this.#retire(thread) : timer.refresh()),
      idleMs,
    );
    this.#threads.set(thread, timer);
    thread.onIdle = () => {
      if (thread.isStopped) void this.#retire(thread);
      this.#dispatch();
    };
    // Whatever fails here fails again for the first request, whose caller hears of it.
    if (greeting) thread.ask(greeting).catch(() => undefined);
    else this.#dispatch();
  }

  #retire(thread: Thread): Promise<void> {
    clearTimeout(this.#threads.get(thread));
    this.#threads.delete(thread);
    return thread.end();
  }
}
