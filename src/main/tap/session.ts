import { stringOf, type JsonObject } from '../../shared/json.ts';
import { clip } from '../../shared/text.ts';
import { rpcErrorText } from '../tools/causes.ts';
import { Chatter, isSmallTalk } from '../tools/chatter.ts';
import { ServerLog, type LogStream } from '../tools/server-log.ts';
import { messagesIn } from '../tools/traffic.ts';
import { Calls } from './calls.ts';
import { objectAt, parseKeepingNumbers, textOrNull } from './frames.ts';
import { Listings, type ServerInfo } from './listings.ts';
import type { TapStore } from './tap-store.ts';
import { TapTrace } from './tap-trace.ts';
import type { ToolEditor } from './tool-editor.ts';

const META = 'io.modelcontextprotocol/';
/** A session with no other requests only looked whether the server is there. */
const GREETINGS = /^(?:initialize|server\/discover|ping|logging\/setLevel|subscriptions\/listen)$/;
const NAME_LENGTH = 80;

export interface TapSettings {
  store: TapStore;
  editor: ToolEditor;
  /** The user's name for the server, which wins over the server's own. */
  name: string | undefined;
}

interface Request {
  /** Over HTTP with no session, an id is unique only within one exchange. */
  scope: string;
  id: unknown;
  method: string;
  step: string | null;
  progressToken: unknown;
}

function argumentsTextOf(frame: string, index: number): string {
  const message: unknown = [parseKeepingNumbers(frame)].flat()[index];
  return JSON.stringify(objectAt(message, 'params').arguments ?? {});
}

/**
 * Reads one client's talk with a server as steps. It is told of frames as the server has them,
 * after they have passed, and nothing that goes wrong in it reaches its caller.
 */
export class Session {
  readonly #settings: TapSettings;
  readonly #fallbackName: string;
  readonly #trace: TapTrace;
  readonly #listings: Listings;
  readonly #calls: Calls;
  readonly #logs: Record<LogStream, ServerLog>;
  readonly #requests = new Set<Request>();
  /** The steps of the server's own requests, such as for elicitation, by id. */
  readonly #asked = new Map<unknown, string | null>();
  readonly #chatter = new Chatter((line) => this.#logs.stderr.write(line));
  #serverInfo: ServerInfo = null;
  #protocolVersion = '';
  #client: string | null = null;
  #server: string | undefined;
  #isProbe = false;
  #refusal: string | null = null;
  #hasEnded = false;

  constructor(settings: TapSettings, fallbackName: string) {
    this.#settings = settings;
    this.#fallbackName = fallbackName;
    this.#trace = new TapTrace(settings.store);
    this.#listings = new Listings(this.#trace, settings.editor, () => this.#serverInfo);
    this.#calls = new Calls(this.#trace);
    const logOf = (stream: LogStream) =>
      new ServerLog((text) =>
        this.#trace.record({
          type: 'server.log',
          step: this.#soleCall(),
          server: '',
          stream,
          text,
        }),
      );
    this.#logs = { stdout: logOf('stdout'), stderr: logOf('stderr') };
  }

  /** Whether the client still waits for an answer that must come. */
  get isWaiting(): boolean {
    return [...this.#requests].some(({ method }) => method !== 'subscriptions/listen');
  }

  fromClient(frame: string, scope = ''): void {
    this.#safely(() => {
      const steps = messagesIn(frame).map((message, index) =>
        this.#takeFromClient(message, scope, () => argumentsTextOf(frame, index)),
      );
      this.#recordFrame('sent', frame, steps[0] ?? null);
    });
  }

  /** False for text that is not JSON-RPC, which is left unrecorded. */
  fromServer(frame: string, scope = ''): boolean {
    const messages = messagesIn(frame);
    this.#safely(() => {
      const isChatter = messages.length > 0 && messages.every(isSmallTalk);
      if (isChatter && !this.#chatter.add(frame, messages.length)) return;
      if (messages[0]) this.#recordFrame('received', frame, this.#stepOf(messages[0], scope));
      for (const message of messages) this.#takeFromServer(message, scope);
    });
    return messages.length > 0;
  }

  log(stream: LogStream, text: string): void {
    this.#safely(() => this.#logs[stream].write(text));
  }

  /** The requests of this frame will get no answer: for that cause, or because the client left. */
  lose(frame: string, scope: string, cause: string | null): void {
    this.#safely(() => {
      for (const message of messagesIn(frame).filter((each) => 'method' in each)) {
        const request = this.#find(scope, 'id', message.id);
        if (request) this.#drop(request, cause);
      }
    });
  }

  /** `fault` says how the server failed, if it did. Resolves once all is stored. */
  end(fault: string | null = null): Promise<void> {
    this.#safely(() => {
      this.#flushLogs('flushAll');
      if (fault !== null && !this.#isProbe) this.#keep();
      this.#listings.settle();
      for (const request of this.#requests) this.#drop(request, fault);
      for (const step of this.#calls.steps) this.#calls.cancel(step);
      const error = fault ?? this.#refusal;
      this.#trace.record({
        type: 'run.ended',
        status: error === null ? 'ok' : 'error',
        answer: null,
        problem: error === null ? null : { code: 'run-failed', severity: 'error', message: error },
      });
    });
    this.#hasEnded = true;
    return this.#trace.committed();
  }

  #safely(work: () => void): void {
    try {
      if (!this.#hasEnded) work();
    } catch (error) {
      this.#settings.store.fault(error);
    }
  }

  #keep(): string {
    this.#server ??= this.#settings.name ?? (this.#serverInfo?.name || this.#fallbackName);
    this.#trace.keep({ server: this.#server, client: this.#client });
    return this.#server;
  }

  #flushLogs(how: 'flushLines' | 'flushAll'): void {
    for (const log of Object.values(this.#logs)) log[how]();
  }

  #recordFrame(direction: 'sent' | 'received', body: string, step: string | null): void {
    this.#trace.record({ type: 'mcp.frame', step, server: '', direction, body });
  }

  /** What names no request can be placed only while one call is open. */
  #soleCall(): string | null {
    const [step = null, ...others] = this.#calls.steps;
    return others.length === 0 ? step : null;
  }

  #find(scope: string | null, field: 'id' | 'progressToken', value: unknown): Request | undefined {
    if (value === undefined) return undefined;
    return [...this.#requests].find(
      (request) => request[field] === value && (scope === null || request.scope === scope),
    );
  }

  #drop(request: Request, cause: string | null): void {
    const { step, method } = request;
    this.#requests.delete(request);
    if (step === null || method.startsWith('tasks/')) return;
    this.#keep();
    const steps = method === 'tools/list' ? this.#listings : this.#calls;
    if (cause === null) steps.cancel(step);
    else steps.fail(step, cause);
  }

  #takeFromClient(message: JsonObject, scope: string, argumentsText: () => string): string | null {
    const { id, method } = message;
    const params = objectAt(message, 'params');
    if (typeof method !== 'string') {
      const step = this.#asked.get(id) ?? null;
      this.#asked.delete(id);
      return step;
    }
    if (method === 'notifications/cancelled') {
      const request = this.#find(null, 'id', params.requestId);
      if (request) this.#drop(request, null);
      return request?.step ?? null;
    }
    if (id === undefined) return null;
    this.#chatter.reset();

    const meta = objectAt(params, '_meta');
    const client = textOrNull(objectAt(params.clientInfo ?? meta[`${META}clientInfo`]).name);
    this.#client ??= client && clip(client, NAME_LENGTH);
    this.#protocolVersion = textOrNull(meta[`${META}protocolVersion`]) ?? this.#protocolVersion;
    this.#isProbe = method === 'server/discover' && !this.#trace.isKept;
    const step = this.#begin(method, params, id, argumentsText);
    this.#requests.add({ scope, id, method, step, progressToken: meta.progressToken });
    return step;
  }

  #begin(method: string, params: JsonObject, id: unknown, argumentsText: () => string) {
    if (method === 'tools/list') return this.#listings.begin(params);
    if (method.startsWith('tasks/')) return this.#calls.stepOfTask(params.taskId);
    if (method !== 'tools/call') return null;
    this.#flushLogs('flushLines');
    this.#listings.settle();
    const serverName = textOrNull(params.name) ?? '';
    const asked = {
      callId: stringOf(id),
      name: this.#settings.editor.clientName(serverName),
      argumentsText: argumentsText(),
      tool: this.#listings.offered(serverName, this.#keep()),
    };
    return this.#calls.begin(asked, params);
  }

  #stepOf(message: JsonObject, scope: string): string | null {
    if (!('method' in message)) return this.#find(scope, 'id', message.id)?.step ?? null;
    if (message.method !== 'notifications/progress') return this.#soleCall();
    const { progressToken } = objectAt(message, 'params');
    return this.#find(scope, 'progressToken', progressToken)?.step ?? null;
  }

  #takeFromServer(message: JsonObject, scope: string): void {
    const step = this.#stepOf(message, scope);
    if (message.method === 'notifications/progress') {
      if (step !== null) this.#calls.progress(step, objectAt(message, 'params'));
    } else if (!('method' in message)) {
      const request = this.#find(scope, 'id', message.id);
      if (request) this.#answer(request, message);
    } else if ('id' in message) {
      this.#asked.set(message.id, step);
    }
  }

  #answer(request: Request, response: JsonObject): void {
    const { method, step } = request;
    this.#requests.delete(request);
    this.#noteServer(objectAt(response, 'result'));
    if (method === 'initialize') {
      const cause = response.error ? rpcErrorText(response.error) : null;
      this.#refusal = cause && `The server refused to connect. ${cause}`;
    }
    if (!GREETINGS.test(method) || (method === 'initialize' && response.error)) this.#keep();
    if (!GREETINGS.test(method) && !response.error) this.#refusal = null;
    if (step === null) return;
    this.#flushLogs('flushLines');
    if (method === 'tools/list') this.#listings.answer(step, response);
    else this.#calls.answer(step, method, response);
  }

  #noteServer(result: JsonObject): void {
    const info = objectAt(result.serverInfo ?? objectAt(result, '_meta')[`${META}serverInfo`]);
    if (typeof info.name !== 'string') return;
    this.#serverInfo = {
      name: clip(info.name, NAME_LENGTH),
      version: textOrNull(info.version) ?? '',
      protocolVersion: textOrNull(result.protocolVersion) ?? this.#protocolVersion,
    };
  }
}
