import { AsyncLocalStorage } from 'node:async_hooks';
import { isJsonObject, jsonOrNothing, stringOf, type JsonObject } from '../../shared/json.ts';
import type { Note } from '../../shared/trace/decision.ts';
import type { EventSink } from '../agent/ports.ts';
import { Chatter } from './chatter.ts';
import { ServerLog, type LogStream } from './server-log.ts';

const LOG_ON_STDOUT: Note = {
  code: 'log-on-stdout',
  severity: 'warning',
  message: 'The server wrote lines to stdout that are not JSON-RPC. Logs belong on stderr.',
};

/** Whoever sent a request, and so hears of its progress and its response. */
export interface Requester {
  step: string | null;
  onProgress?(params: JsonObject, isRecorded: boolean): void;
  onResponse?(response: JsonObject): void;
  /** The response can no longer arrive. */
  onLost?(): void;
}

/** The messages in a frame: one, several in a batch, or none if it is not JSON-RPC. */
export function messagesIn(frame: string): JsonObject[] {
  if (!/^\s*[[{]/.test(frame)) return [];
  return [jsonOrNothing(frame.trimStart())]
    .flat()
    .filter(isJsonObject)
    .filter(({ jsonrpc }) => jsonrpc === '2.0');
}

function paramsOf({ params }: JsonObject): JsonObject {
  return isJsonObject(params) ? params : {};
}

const sender = new AsyncLocalStorage<Requester>();

/** While a response stream is read, the step whose request opened it. */
export function sendingStep(): string | null {
  return sender.getStore()?.step ?? null;
}

/** Records all that passes to and from one server, each piece under the step that it belongs to. */
export class Traffic {
  onListChanged = () => {};
  readonly #server: string;
  readonly #sink: EventSink;
  readonly #logs: Record<LogStream, ServerLog>;
  /** By request id, which the SDK also uses as the progress token. */
  readonly #requesters = new Map<string, Requester>();
  /** The steps of the server's own open requests, by their ids. */
  readonly #asked = new Map<string, Pick<Requester, 'step'> & { isRecorded: boolean }>();
  readonly #active = new Set<Requester>();
  readonly #chatter = new Chatter((line) => this.#logs.stderr.write(line));
  #latestStep: string | null = null;
  #stdoutWarning: 'unneeded' | 'due' | 'given' = 'unneeded';

  constructor(server: string, sink: EventSink) {
    this.#server = server;
    this.#sink = sink;
    const logOf = (stream: LogStream) =>
      new ServerLog((text) =>
        sink.record({ type: 'server.log', step: this.#soleStep(), server, stream, text }),
      );
    this.#logs = { stdout: logOf('stdout'), stderr: logOf('stderr') };
  }

  /** The link should be ended. */
  get isFlooded(): boolean {
    return this.#chatter.isEndless;
  }

  /** Requests that `work` sends belong to `requester`. */
  async onBehalfOf<Value>(requester: Requester, work: () => Promise<Value>): Promise<Value> {
    this.#flushLines();
    if (requester.step === null || requester.step !== this.#latestStep) this.#chatter.reset();
    this.#latestStep = requester.step;
    this.#active.add(requester);
    try {
      return await sender.run(requester, work);
    } finally {
      this.#flushLines();
      this.#active.delete(requester);
    }
  }

  sent(frame: string): void {
    const [message = {}] = messagesIn(frame);
    let requester: Requester | undefined;
    if (message.method === 'notifications/cancelled') {
      requester = this.#requesters.get(stringOf(paramsOf(message).requestId));
    } else if ('method' in message) {
      requester = sender.getStore();
      if (requester && 'id' in message) this.#requesters.set(stringOf(message.id), requester);
    } else {
      const asked = (requester = this.#asked.get(stringOf(message.id)));
      this.#asked.delete(stringOf(message.id));
      if (asked?.isRecorded === false) return;
    }
    this.#record('sent', frame, requester?.step ?? null);
  }

  /** Returns the frame's messages. A frame that has none is not recorded. */
  received(frame: string): JsonObject[] {
    const messages = messagesIn(frame);
    const [first] = messages;
    if (!first) return messages;
    const isRecorded = messages.some(this.#isAwaited) || this.#chatter.add(frame, messages.length);
    const step = this.#stepOf(first);
    if ('method' in first && 'id' in first)
      this.#asked.set(stringOf(first.id), { step, isRecorded });
    if (isRecorded) this.#record('received', frame, step);
    for (const message of messages) this.#deliver(message, isRecorded);
    return messages;
  }

  /** For an HTTP body that should have been a frame. */
  receivedOther(body: string): void {
    if (this.#chatter.add(body, 1)) this.#record('received', body, this.#soleStep());
  }

  lost(requestId: string | number): void {
    this.#takeRequester(requestId)?.onLost?.();
  }

  log(stream: LogStream, text: string): void {
    if (stream === 'stdout' && this.#stdoutWarning === 'unneeded') this.#stdoutWarning = 'due';
    this.#logs[stream].write(text);
  }

  /** The warning about logs on stdout, once, and only if it is deserved. */
  takeWarnings(): Note[] {
    if (this.#stdoutWarning !== 'due') return [];
    this.#stdoutWarning = 'given';
    return [LOG_ON_STDOUT];
  }

  /** A call has no notes, so a warning that first comes up in one goes to the log. */
  logWarnings(): void {
    for (const { message } of this.takeWarnings()) this.#logs.stdout.write(`[${message}]\n`);
    this.#flushLines();
  }

  flushLogs(): void {
    for (const log of Object.values(this.#logs)) log.flushAll();
  }

  #flushLines(): void {
    for (const log of Object.values(this.#logs)) log.flushLines();
  }

  readonly #isAwaited = (message: JsonObject): boolean =>
    !('method' in message) && this.#requesters.has(stringOf(message.id));

  #deliver(message: JsonObject, isRecorded: boolean): void {
    if (!('method' in message)) this.#takeRequester(message.id)?.onResponse?.(message);
    else if (message.method === 'notifications/tools/list_changed') this.onListChanged();
    else this.#progressRequester(message)?.onProgress?.(paramsOf(message), isRecorded);
  }

  #takeRequester(id: unknown): Requester | undefined {
    const requester = this.#requesters.get(stringOf(id));
    this.#requesters.delete(stringOf(id));
    return requester;
  }

  #progressRequester(message: JsonObject): Requester | undefined {
    if (message.method !== 'notifications/progress') return undefined;
    const requester = this.#requesters.get(stringOf(paramsOf(message).progressToken));
    return requester && this.#active.has(requester) ? requester : undefined;
  }

  #stepOf(message: JsonObject): string | null {
    if (!('method' in message)) return this.#requesters.get(stringOf(message.id))?.step ?? null;
    if (message.method !== 'notifications/progress') return this.#soleStep();
    return this.#progressRequester(message)?.step ?? null;
  }

  /** What names no request can be placed only while one step is talking to the server. */
  #soleStep(): string | null {
    const [step = null, ...others] = new Set([...this.#active].map((requester) => requester.step));
    return others.length === 0 ? step : null;
  }

  #record(direction: 'sent' | 'received', body: string, step: string | null): void {
    this.#sink.record({ type: 'mcp.frame', step, server: this.#server, direction, body });
  }
}
