import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { ServerSettings } from '../../shared/agent/agent.ts';
import { messageOf } from '../../shared/errors.ts';
import type { JsonObject } from '../../shared/json.ts';
import { formatDuration } from '../../shared/text.ts';
import type { EventDraft, EventOf } from '../../shared/trace/event.ts';
import type { ServerTool, ToolDefinition, ToolResult } from '../../shared/trace/tool.ts';
import { ToolCallLost, type EventSink, type StepContext } from '../agent/ports.ts';
import { unlessAborted } from '../children/wait.ts';
import { Announcements } from './announcements.ts';
import type { Host } from './asks/host.ts';
import { ServerRequests } from './asks/server-requests.ts';
import { Browser } from './browse.ts';
import { callTool } from './call-tool.ts';
import { Connection, type RequestContext } from './connection.ts';
import { HttpLink } from './links/http-link.ts';
import { DISCOVERY_LIMIT_MS } from './limits.ts';
import type { Link } from './links/link.ts';
import { changesBetween, listTools, warning, type Listing } from './list-tools.ts';
import { Access } from './oauth/access.ts';
import { StdioLink } from './links/stdio-link.ts';
import { Traffic } from './traffic.ts';

export interface ToolServerOptions {
  name: string;
  settings: ServerSettings;
  baseFolder: string;
  sink: EventSink;
  toolTimeoutMs: number;
  host?: (() => Host) | undefined;
}

type Reason = EventOf<'discovery.started'>['reason'];
type Discovered = Omit<EventDraft<'discovery.ended'>, 'type' | 'step'>;

const FAILED_TO: Record<Reason, string> = {
  connect: 'Could not connect to',
  reconnect: 'Could not reconnect to',
  'list-changed': 'Could not list the tools of',
};

/** One configured server over a whole run: its tools, and the connections that come and go. */
export class ToolServer {
  readonly #options: ToolServerOptions;
  readonly #traffic: Traffic;
  readonly #requests: ServerRequests;
  readonly #announcements = new Announcements();
  readonly #closing = new AbortController();
  readonly #links = new Set<Link>();
  #connection: Connection | undefined;
  #latest: Connection | undefined;
  #tools: ToolDefinition[] | undefined;
  #knownLegacy = false;
  #wasCalled = false;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(options: ToolServerOptions) {
    this.#options = options;
    this.#traffic = new Traffic(options.name, options.sink);
    this.#requests = new ServerRequests(options);
    this.#traffic.onListChanged = () => this.#announcements.announce();
  }

  list(cancelled: AbortSignal): Promise<ServerTool[]> {
    return this.#inTurn(cancelled, async (signal) => {
      if (this.#tools) await this.#catchUp(signal);
      else await this.#discover('connect', signal);
      return (this.#tools ?? []).map((definition) => ({ server: this.#options.name, definition }));
    });
  }

  async call(tool: ServerTool, args: JsonObject, context: StepContext): Promise<ToolResult> {
    const connection = await this.#inTurn(context.signal, (signal) => this.#connected(signal));
    this.#wasCalled = true;
    try {
      const timeoutMs = this.#options.toolTimeoutMs;
      const requests = this.#requests;
      return await callTool(connection, tool, args, { ...context, timeoutMs, requests });
    } catch (error) {
      if (error instanceof ToolCallLost && error.failure === 'crash') this.#retire(connection);
      throw error;
    } finally {
      this.#traffic.logWarnings();
      if (connection.announcesChanges) this.#announcements.callEnded(tool.definition);
    }
  }

  /** The latest session. Its link has a `loss` once it is over. */
  get connection(): Connection | undefined {
    return this.#latest;
  }

  /** For its resources and prompts. A server that has died is started again first. */
  async browser(cancelled: AbortSignal): Promise<Browser> {
    const connection = await this.#inTurn(cancelled, (signal) => this.#connected(signal));
    return new Browser(connection, this.#requests, this.#options.toolTimeoutMs);
  }

  async close(): Promise<void> {
    this.#closing.abort(
      new Error(`The connection to the server "${this.#options.name}" was closed.`),
    );
    await Promise.all([...this.#links].map((link) => link.close()));
    this.#traffic.flushLogs();
  }

  /** One discovery at a time, so that parallel calls share a restart. */
  #inTurn<Value>(
    cancelled: AbortSignal,
    work: (signal: AbortSignal) => Promise<Value>,
  ): Promise<Value> {
    const signal = AbortSignal.any([cancelled, this.#closing.signal]);
    const turn = this.#queue.then(() => {
      signal.throwIfAborted();
      return work(signal);
    });
    this.#queue = turn.catch(() => {});
    return unlessAborted(signal, turn);
  }

  #live(): Connection | undefined {
    if (this.#connection && this.#connection.link.loss !== null) this.#retire(this.#connection);
    return this.#connection;
  }

  #retire(connection: Connection): void {
    if (this.#connection !== connection) return;
    this.#connection = undefined;
    void connection.closeWhenIdle().then(() => this.#links.delete(connection.link));
  }

  async #connected(signal: AbortSignal): Promise<Connection> {
    try {
      return this.#live() ?? (await this.#discover(this.#tools ? 'reconnect' : 'connect', signal));
    } catch (error) {
      signal.throwIfAborted();
      throw new ToolCallLost('crash', messageOf(error));
    }
  }

  async #catchUp(signal: AbortSignal): Promise<void> {
    await this.#announcements.settle();
    if (!this.#announcements.pending || (await this.#isFalseAlarm(signal))) return;
    try {
      await this.#discover(this.#live() ? 'list-changed' : 'reconnect', signal);
    } catch {
      // The step has the error, and the old list stays. A cancelled listing is still owed.
      this.#announcements.pending = signal.aborted;
      signal.throwIfAborted();
    }
  }

  /** Servers often announce the tools that they started with. That deserves no step. */
  async #isFalseAlarm(signal: AbortSignal): Promise<boolean> {
    const connection = this.#live();
    if (this.#wasCalled || !connection) return false;
    const listing = await this.#withinLimit(null, signal, (context) =>
      this.#read(connection, context),
    ).catch(() => null);
    const same = isDeepStrictEqual(listing?.tools, this.#tools);
    if (!same) this.#announcements.pending = true;
    return same;
  }

  /** Lists the tools as one recorded step, connecting first if need be. */
  async #discover(reason: Reason, signal: AbortSignal): Promise<Connection> {
    signal.throwIfAborted();
    const { name, sink, settings } = this.#options;
    const step = randomUUID();
    const end = (found: Discovered) => {
      const notes = [...found.notes, ...this.#traffic.takeWarnings()];
      sink.record({ type: 'discovery.ended', step, ...found, notes });
    };
    sink.record({ type: 'discovery.started', step, server: name, reason });
    const existing = this.#connection;
    const link = existing?.link ?? this.#newLink();
    const greeting = {
      knownLegacy: this.#knownLegacy || settings.preferLegacy === true,
      type: settings.type,
      requests: this.#requests,
    };
    try {
      const { connection, tools, notes } = await this.#withinLimit(
        step,
        signal,
        async (context) => {
          const opened = existing ?? (await Connection.open(link, this.#traffic, greeting));
          return { connection: opened, ...(await this.#read(opened, context)) };
        },
      );
      signal.throwIfAborted();
      const changes = this.#tools ? changesBetween(this.#tools, tools) : null;
      [this.#connection, this.#tools, this.#knownLegacy] = [connection, tools, connection.isLegacy];
      this.#latest = connection;
      end({ tools, notes, changes, serverInfo: connection.serverInfo, error: null });
      return connection;
    } catch (cause) {
      const error = `${FAILED_TO[reason]} the server "${name}". ${link.explain(cause)}`;
      if (!existing) void link.close();
      signal.throwIfAborted();
      const serverInfo = existing?.serverInfo ?? null;
      end({ tools: this.#tools ?? [], notes: [], changes: null, serverInfo, error });
      throw new Error(error, { cause });
    }
  }

  async #withinLimit<Value>(
    step: string | null,
    cancelled: AbortSignal,
    work: (context: RequestContext) => Promise<Value>,
  ): Promise<Value> {
    const limit = new AbortController();
    const tooSlow = new Error(`It gave no answer within ${formatDuration(DISCOVERY_LIMIT_MS)}.`);
    const timer = setTimeout(() => limit.abort(tooSlow), DISCOVERY_LIMIT_MS);
    const signal = AbortSignal.any([cancelled, limit.signal]);
    return this.#traffic
      .onBehalfOf({ step }, () => unlessAborted(signal, work({ step, signal })))
      .finally(() => clearTimeout(timer));
  }

  async #read(connection: Connection, context: RequestContext): Promise<Listing> {
    const unheard = await connection.subscribe().then(
      () => [],
      (error) => [
        warning(
          'no-subscription',
          `Changes to the server's tools will be missed: ${messageOf(error)}`,
        ),
      ],
    );
    const readOnce = () => {
      this.#announcements.pending = false;
      return listTools(connection, context);
    };
    const first = await readOnce();
    // An announcement that crossed the request may or may not be in its answer.
    const { tools, notes } = this.#announcements.pending ? await readOnce() : first;
    return { tools, notes: [...notes, ...unheard] };
  }

  #newLink(): Link {
    const { settings, baseFolder } = this.#options;
    const { command, url = '', headers = {} } = settings;
    const link =
      command === undefined
        ? new HttpLink(url, headers, this.#traffic, new Access(this.#options.name, settings))
        : new StdioLink({ ...settings, command, baseFolder }, this.#traffic);
    this.#links.add(link);
    return link;
  }
}
