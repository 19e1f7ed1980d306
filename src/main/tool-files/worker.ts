import { spawn } from 'cross-spawn';
import { messageOf } from '../../shared/errors.ts';
import { jsonOrNothing, type JsonObject } from '../../shared/json.ts';
import type { Launch } from '../children/resolve-command.ts';
import { MAX_MESSAGE_BYTES, MESSAGE_TOO_LARGE } from '../tools/limits.ts';
import { readLines } from '../children/read-lines.ts';
import {
  MESSAGE_MARK,
  workerMessageSchema,
  type Loaded,
  type Reply,
  type WorkerRequest,
} from './worker-messages.ts';

/** A worker that cannot even answer a cancellation is stuck in the tool's code. */
const CANCEL_WAIT_MS = 2000;

/** The process that holds one version of a tool file. */
export class Worker {
  readonly #child;
  readonly #loading = Promise.withResolvers<Loaded>();
  readonly #calls = new Map<number, PromiseWithResolvers<Reply>>();
  #lastId = 0;
  #isRetired = false;
  hasEnded = false;

  constructor({ file, args, env, cwd }: Launch) {
    // Not through `startChild`: in the bridge's own process group, it is ended with the bridge.
    const child = spawn(file, args, { env, cwd, stdio: ['pipe', 'pipe', 2], windowsHide: true });
    this.#child = child;
    child.stdin?.on('error', () => {});
    child.on('error', (error) => this.end(`${file} could not be started: ${messageOf(error)}.`));
    child.on('exit', (status, signal) => {
      const how = signal ? `was ended by ${signal}` : `exited with status ${status}`;
      // Its last reply may still be in the pipe.
      setImmediate(() => this.end(`Its process ${how}.`));
    });
    if (!child.stdout) return;
    readLines(child.stdout, {
      maxBytes: MAX_MESSAGE_BYTES,
      onLine: (line) => this.#receive(line),
      onTooLong: () => this.end(MESSAGE_TOO_LARGE),
    });
  }

  get loaded(): Promise<Loaded> {
    return this.#loading.promise;
  }

  async call(name: string, args: JsonObject, signal: AbortSignal): Promise<Reply> {
    signal.throwIfAborted();
    const id = ++this.#lastId;
    const reply = Promise.withResolvers<Reply>();
    let timer: NodeJS.Timeout | undefined;
    const cancel = () => {
      this.#send({ cancel: id });
      const why = `Its process was ended, because ${name} did not stop when it was cancelled.`;
      timer = setTimeout(() => this.end(why), CANCEL_WAIT_MS);
    };
    this.#calls.set(id, reply);
    signal.addEventListener('abort', cancel);
    this.#send({ id, name, arguments: args });
    try {
      return await reply.promise;
    } finally {
      clearTimeout(timer);
      signal.removeEventListener('abort', cancel);
      this.#calls.delete(id);
      if (this.#isRetired) this.retire();
    }
  }

  /** Ends it once the calls that are under way have finished. */
  retire(): void {
    this.#isRetired = true;
    if (this.#calls.size === 0) this.end('The file was saved again.');
  }

  end(why: string): void {
    this.hasEnded = true;
    this.#child.kill('SIGKILL');
    for (const waiting of [this.#loading, ...this.#calls.values()]) waiting.reject(new Error(why));
  }

  #send(request: WorkerRequest): void {
    this.#child.stdin?.write(`${JSON.stringify(request)}\n`);
  }

  #receive(line: string): void {
    const mark = line.lastIndexOf(MESSAGE_MARK);
    const json = mark === -1 ? undefined : jsonOrNothing(line.slice(mark + 1));
    const message = workerMessageSchema.safeParse(json).data;
    const printed = message ? line.slice(0, mark) : line;
    if (printed || !message) process.stderr.write(`${printed}\n`);
    if (!message) return;
    if ('id' in message) this.#calls.get(message.id)?.resolve(message);
    else this.#loading.resolve(message);
  }
}
