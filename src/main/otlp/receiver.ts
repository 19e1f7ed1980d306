import { Worker } from 'node:worker_threads';
import { messageOf } from '../../shared/errors.ts';
import { entryPath } from '../install-paths.ts';
import { MAX_REQUEST_BYTES, Refusal, type ExportRequest, type Receipt } from './export-request.ts';
import type { IngestReply, IngestRequest } from './worker.ts';

const TICK_MS = 200;
/** The worker's memory is given back when nothing has come for this long. */
const IDLE_MS = 30_000;
const MAX_QUEUED_BYTES = 2 * MAX_REQUEST_BYTES;
/** The larger its limits, the more garbage V8 gathers in a burst, and it keeps that memory. */
const WORKER_LIMITS = { maxYoungGenerationSizeMb: 48, maxOldGenerationSizeMb: 2000 };

/** One life of the worker. */
class IngestThread {
  readonly #worker: Worker;
  readonly #waiting: ((reply: IngestReply) => void)[] = [];
  #stopped: string | undefined;

  constructor(home: string) {
    const options = { workerData: home, execArgv: [], resourceLimits: WORKER_LIMITS };
    this.#worker = new Worker(entryPath('otlp-worker'), options);
    this.#worker.on('message', (reply: IngestReply) => this.#waiting.shift()?.(reply));
    this.#worker.on('error', (error) => this.#stop(messageOf(error)));
    this.#worker.on('exit', () => this.#stop('The receiver has stopped.'));
  }

  get isStopped(): boolean {
    return this.#stopped !== undefined;
  }

  get isBusy(): boolean {
    return this.#waiting.length > 0;
  }

  #stop(reason: string): void {
    this.#stopped ??= reason;
    for (const answer of this.#waiting.splice(0)) answer({ error: this.#stopped, status: 503 });
  }

  async send(request: IngestRequest): Promise<IngestReply> {
    if (this.#stopped !== undefined) return { error: this.#stopped, status: 503 };
    this.#worker.postMessage(request, typeof request === 'string' ? [] : [request.body.buffer]);
    return new Promise((resolve) => this.#waiting.push(resolve));
  }

  async end(): Promise<void> {
    await this.send('close');
    await this.#worker.terminate();
  }
}

/**
 * Hands OTLP requests to a worker with a connection of its own, so that a burst holds up neither
 * the server nor the store's readers. The worker starts with the first request.
 */
export class Receiver {
  readonly #home: string;
  readonly #onFault: (error: unknown) => void;
  #thread: IngestThread | undefined;
  #timer: NodeJS.Timeout | undefined;
  #heardAt = 0;
  #queuedBytes = 0;
  #isClosed = false;

  constructor(home: string, onFault: (error: unknown) => void) {
    this.#home = home;
    this.#onFault = onFault;
  }

  /** Starts the worker, which first finishes what an earlier process left. */
  wake(): IngestThread {
    if (!this.#thread || this.#thread.isStopped) this.#thread = new IngestThread(this.#home);
    this.#timer ??= setInterval(
      () => this.#thread?.isBusy || void this.#catchUp(),
      TICK_MS,
    ).unref();
    this.#heardAt = Date.now();
    return this.#thread;
  }

  /** Resolves once the request is committed. It takes over the body's buffer. */
  async take(request: ExportRequest): Promise<Receipt> {
    const { length } = request.body;
    if (this.#isClosed || this.#queuedBytes + length > MAX_QUEUED_BYTES) {
      throw new Refusal(503, 'Loopscope cannot take more just now. Send this again.');
    }
    this.#queuedBytes += length;
    const reply = await this.wake().send(request);
    this.#queuedBytes -= length;
    if ('receipt' in reply) {
      if (reply.isBehind) void this.#catchUp();
      return reply.receipt;
    }
    if (reply.status === 503) this.#onFault(reply.error);
    throw new Refusal(reply.status, reply.error);
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#rest();
  }

  async #catchUp(): Promise<void> {
    const thread = this.#thread;
    if (!thread) return;
    const reply = await thread.send('catch-up');
    if ('error' in reply) this.#onFault(reply.error);
    const isIdle = 'isSettled' in reply && reply.isSettled && Date.now() - this.#heardAt > IDLE_MS;
    if (thread === this.#thread && (isIdle || thread.isStopped)) await this.#rest();
  }

  async #rest(): Promise<void> {
    const thread = this.#thread;
    clearInterval(this.#timer);
    [this.#thread, this.#timer] = [undefined, undefined];
    await thread?.end();
  }
}
