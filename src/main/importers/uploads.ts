import { randomUUID } from 'node:crypto';
import { on } from 'node:events';
import { open, unlink, type FileHandle } from 'node:fs/promises';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { InputError } from '../../shared/errors.ts';
import {
  fileTooLarge,
  MAX_IMPORT_BYTES,
  type ImportNews,
  type ImportOutcome,
  type ImportProgress,
} from '../../shared/import/outcome.ts';
import { errorCode, fileProblem } from '../files/text-file.ts';
import { entryPath } from '../install-paths.ts';
import type { ImportJob } from './worker.ts';

/** A small young generation keeps the garbage of a large file from piling up. */
const WORKER_LIMITS = { maxYoungGenerationSizeMb: 16, maxOldGenerationSizeMb: 2048 };

/** A thread is slow to start, so it waits this long for the next of several files. */
const IDLE_MS = 10_000;

/** Each write is a trip to another thread, and a socket's chunks are small. */
const WRITE_BYTES = 1024 * 1024;

type Bytes = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

export interface Watching {
  signal?: AbortSignal;
  onProgress?(progress: ImportProgress): void;
}

/** Imports what is sent to the core, off its main thread. */
export class Uploads {
  readonly #home: string;
  readonly #running = new Set<Promise<unknown>>();
  #idle: { worker: Worker; timer: NodeJS.Timeout } | undefined;
  #isClosing = false;

  constructor(home: string) {
    this.#home = home;
  }

  /** Keeps the bytes in a file with no name, so that not even a crash leaves it behind. */
  async receive(name: string, bytes: Bytes): Promise<FileHandle> {
    const path = join(this.#home, `upload-${randomUUID()}`);
    let file: FileHandle | undefined;
    try {
      file = await open(path, 'wx+', 0o600);
      await unlink(path);
      let [size, written] = [0, 0];
      const waiting: Uint8Array[] = [];
      for await (const chunk of bytes) {
        size += chunk.length;
        if (size > MAX_IMPORT_BYTES) throw new InputError(fileTooLarge(name));
        waiting.push(chunk);
        if (size - written < WRITE_BYTES) continue;
        await file.appendFile(Buffer.concat(waiting.splice(0)));
        written = size;
      }
      await file.appendFile(Buffer.concat(waiting));
      return file;
    } catch (error) {
      await file?.close();
      throw error instanceof InputError ? error : fileProblem('take in', name, error);
    }
  }

  /** Closes the file. A refusal is an `InputError`. */
  async import(name: string, file: FileHandle, watching: Watching = {}): Promise<ImportOutcome> {
    const running = this.#run(name, file, watching).finally(() => file.close());
    this.#running.add(running);
    try {
      return await running;
    } finally {
      this.#running.delete(running);
    }
  }

  async #run(name: string, file: FileHandle, { signal, onProgress }: Watching) {
    const worker = this.#takeIdle() ?? this.#startWorker();
    const job: ImportJob = {
      name,
      descriptor: file.fd,
      stop: new Int32Array(new SharedArrayBuffer(4)),
    };
    worker.postMessage(job);
    try {
      for await (const [news] of on(worker, 'message') as AsyncIterable<[ImportNews]>) {
        if (signal?.aborted || this.#isClosing) Atomics.store(job.stop, 0, 1);
        if ('progress' in news) {
          onProgress?.(news.progress);
          continue;
        }
        void this.#takeIdle()?.terminate();
        this.#idle = { worker, timer: setTimeout(() => this.#takeIdle()?.terminate(), IDLE_MS) };
        if ('error' in news) throw new InputError(news.error);
        return news.outcome;
      }
    } catch (error) {
      if (errorCode(error) !== 'ERR_WORKER_OUT_OF_MEMORY') throw error;
    }
    throw new InputError(`A trace in ${name} does not fit in memory.`);
  }

  #startWorker(): Worker {
    const options = { workerData: this.#home, execArgv: [], resourceLimits: WORKER_LIMITS };
    return new Worker(entryPath('import-worker'), options);
  }

  #takeIdle(): Worker | undefined {
    const { worker, timer } = this.#idle ?? {};
    clearTimeout(timer);
    this.#idle = undefined;
    return worker;
  }

  async close(): Promise<void> {
    this.#isClosing = true;
    await Promise.allSettled(this.#running);
    await this.#takeIdle()?.terminate();
  }
}
