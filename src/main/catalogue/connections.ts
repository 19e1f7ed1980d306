import { dirname, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { CallArguments } from '../../shared/api/contract.ts';
import type { ServerConnection } from '../../shared/catalogue/entries.ts';
import type { ServerStatus } from '../../shared/catalogue/server-details.ts';
import { InputError, messageOf } from '../../shared/errors.ts';
import { isToolFileServer, serverNames, serversOf } from '../../shared/tool-files/servers.ts';
import { readAgentFile, type AgentFile } from '../agent/agent-file.ts';
import { resolveAgent, resolveServer } from '../agent/resolve-agent.ts';
import type { Variables } from '../secrets/variables.ts';
import type { Store } from '../store/store.ts';
import type { AskForServer } from '../tools/asks/host.ts';
import type { Browser } from '../tools/browse.ts';
import { Journal } from './journal.ts';
import type { ActiveCall, ConnectedServer, ServerOptions } from './connected-server.ts';

interface Slot {
  agentPath: string;
  name: string;
  startedAt: number;
  journal: Journal;
  server?: ConnectedServer;
  /** Undefined while it connects. */
  problem?: string | null;
}

type ServerId = Pick<ServerStatus, 'agentPath' | 'server'>;

function statusOf({ agentPath, name, startedAt, server, problem }: Slot): ServerStatus {
  const slot = { agentPath, server: name, startedAt };
  if (!server || problem !== null) {
    const state = problem === undefined ? 'connecting' : 'failed';
    return { ...slot, state, problem: problem ?? null, description: null, tools: [], notes: [] };
  }
  const { details } = server;
  const call = server.call && { trace: server.call.traceId, tool: server.call.tool };
  return { ...slot, ...details, call, state: details.problem === null ? 'connected' : 'lost' };
}

/** The servers that the user has connected in the app. Nothing here starts unasked. */
export class Connections {
  readonly #store: Store;
  readonly #variables: Variables;
  #slots: Slot[] = [];
  readonly #closing = new Set<Promise<unknown>>();

  constructor(store: Store, variables: Variables) {
    this.#store = store;
    this.#variables = variables;
  }

  list(): ServerConnection[] {
    return this.#slots.flatMap(({ agentPath, name, problem, server }) =>
      problem === undefined
        ? []
        : [{ agentPath, server: name, problem: problem ?? server?.reloadProblem ?? null }],
    );
  }

  /** Lists each tool file again that was saved. The answer changes whenever one was. */
  async followToolFiles(): Promise<string> {
    const files = this.#slots.flatMap(({ server, problem }) =>
      problem === null && server && isToolFileServer(server.options.settings) ? [server] : [],
    );
    await Promise.allSettled(files.map((server) => server.list()));
    return files.map(({ lastListing }) => lastListing).join();
  }

  statuses(): ServerStatus[] {
    return this.#slots.map(statusOf);
  }

  log(id: ServerId, afterSeq: number): ReturnType<Journal['after']> {
    return (this.#slotOf(id)?.journal ?? new Journal()).after(afterSeq);
  }

  async browse<Value>(id: ServerId, work: (browser: Browser) => Promise<Value>): Promise<Value> {
    const server = this.#connected(id);
    if (!server) throw new InputError(`The server "${id.server}" is not connected.`);
    return server.browse(work);
  }

  /** All of the agent's servers, or only one. A server that fails does not stop the others. */
  async connect(agentPath: string, only?: string): Promise<ServerConnection[]> {
    const file = await readAgentFile(agentPath);
    const names = only === undefined ? serverNames(file.agent) : [only];
    if (names.length === 0) {
      throw new InputError(`${file.name} has no servers. Add one on the Agents page.`);
    }
    await this.#store.addAgentFile(file.path);
    const slots = names.map((name): Slot => {
      const journal =
        this.#slotOf({ agentPath: file.path, server: name })?.journal ?? new Journal();
      return { agentPath: file.path, name, journal, startedAt: Date.now() };
    });
    // The old servers may hold a port or a file that the new ones need.
    const closed = this.disconnect(file.path, only);
    this.#slots.push(...slots);
    await closed;
    await Promise.all(slots.map((slot) => this.#open(slot, file)));
    return this.list().filter((connection) => connection.agentPath === file.path);
  }

  disconnect(agentPath: string, only?: string): Promise<void> {
    return this.#drop(
      (slot) => slot.agentPath === resolve(agentPath) && slot.name === (only ?? slot.name),
    );
  }

  close(): Promise<void> {
    return this.#drop(() => true);
  }

  async call(request: CallArguments<'catalogue.call'>, ask: AskForServer): Promise<string> {
    const { samplingModel } = await import('../tools/asks/sampling-model.ts');
    const file = await readAgentFile(request.agentPath);
    const server = this.#connected({ agentPath: file.path, server: request.server });
    if (!server) {
      throw new InputError(
        `The server "${request.server}" is not connected. Connect ${file.name} first.`,
      );
    }
    if (!isDeepStrictEqual(server.options, this.#optionsOf(file, request.server))) {
      throw new InputError(
        `The settings of the server "${request.server}" have changed. Reconnect ${file.name}.`,
      );
    }
    const { model: settings, timeouts } = file.agent;
    const model = samplingModel(settings, () =>
      resolveAgent({ model: settings, timeouts }, this.#variables),
    );
    return server.start(request.name, request.arguments, request.confirmed, { ask, model });
  }

  activeIds(): string[] {
    return this.#slots.flatMap(({ server }) => server?.call?.traceId ?? []);
  }

  callOf(traceId: string): ActiveCall | undefined {
    return this.#slots.find(({ server }) => server?.call?.traceId === traceId)?.server?.call;
  }

  #slotOf({ agentPath, server }: ServerId): Slot | undefined {
    return this.#slots.find(
      (slot) => slot.agentPath === resolve(agentPath) && slot.name === server,
    );
  }

  #connected(id: ServerId): ConnectedServer | undefined {
    const slot = this.#slotOf(id);
    return slot?.problem === null ? slot.server : undefined;
  }

  #optionsOf({ path, agent, name: agentName }: AgentFile, name: string): ServerOptions {
    const written = new Map(Object.entries(serversOf(agent))).get(name);
    if (!written) throw new InputError(`${agentName} no longer has the server "${name}".`);
    const { server: settings, secrets } = resolveServer(written, this.#variables);
    return {
      agentPath: path,
      baseFolder: dirname(path),
      name,
      settings,
      secrets,
      toolSeconds: agent.timeouts?.toolSeconds,
    };
  }

  async #open(slot: Slot, file: AgentFile): Promise<void> {
    const { ConnectedServer } = await import('./connected-server.ts');
    // It may have been disconnected while it waited.
    if (!this.#slots.includes(slot)) return;
    try {
      slot.server = new ConnectedServer(
        this.#store,
        this.#optionsOf(file, slot.name),
        slot.journal,
      );
      await slot.server.list();
      slot.problem = null;
    } catch (error) {
      await slot.server?.close();
      slot.problem = messageOf(error);
    }
  }

  async #drop(isDropped: (slot: Slot) => boolean): Promise<void> {
    const closed = Promise.allSettled(
      this.#slots.filter(isDropped).map(({ server }) => server?.close()),
    );
    this.#slots = this.#slots.filter((slot) => !isDropped(slot));
    this.#closing.add(closed);
    await Promise.all(this.#closing);
    this.#closing.delete(closed);
  }
}
