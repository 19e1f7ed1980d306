import { dirname, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { CallArguments } from '../../shared/api/contract.ts';
import type { ServerConnection } from '../../shared/catalogue/entries.ts';
import { InputError, messageOf } from '../../shared/errors.ts';
import { readAgentFile, type AgentFile } from '../agent/agent-file.ts';
import { resolveAgent } from '../agent/resolve-agent.ts';
import type { Variables } from '../secrets/variables.ts';
import type { Store } from '../store/store.ts';
import { ConnectedServer, type ActiveCall, type ServerOptions } from './connected-server.ts';

interface Slot {
  agentPath: string;
  name: string;
  server?: ConnectedServer;
  /** Undefined while it connects. */
  problem?: string | null;
}

/** The servers that the user has connected on the Tools page. Nothing here starts unasked. */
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
    return this.#slots.flatMap(({ agentPath, name, problem }) =>
      problem === undefined ? [] : [{ agentPath, server: name, problem }],
    );
  }

  /** A server that fails does not keep the others from connecting. */
  async connect(agentPath: string): Promise<ServerConnection[]> {
    const file = await readAgentFile(agentPath);
    const names = Object.keys(file.agent.mcpServers ?? {});
    if (names.length === 0) {
      throw new InputError(`${file.name} has no servers. Add one on the Agents page.`);
    }
    await this.#store.addAgentFile(file.path);
    // The old servers may hold a port or a file that the new ones need.
    const closed = this.disconnect(file.path);
    const slots = names.map((name): Slot => ({ agentPath: file.path, name }));
    this.#slots.push(...slots);
    await closed;
    await Promise.all(slots.map((slot) => this.#open(slot, file)));
    return this.list().filter((connection) => connection.agentPath === file.path);
  }

  disconnect(agentPath: string): Promise<void> {
    return this.#drop((slot) => slot.agentPath === resolve(agentPath));
  }

  close(): Promise<void> {
    return this.#drop(() => true);
  }

  async call(request: CallArguments<'catalogue.call'>): Promise<string> {
    const file = await readAgentFile(request.agentPath);
    const { server } =
      this.#slots.find(
        ({ agentPath, name, problem }) =>
          agentPath === file.path && name === request.server && problem === null,
      ) ?? {};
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
    return server.start(request.name, request.arguments, request.confirmed);
  }

  activeIds(): string[] {
    return this.#slots.flatMap(({ server }) => server?.call?.traceId ?? []);
  }

  callOf(traceId: string): ActiveCall | undefined {
    return this.#slots.find(({ server }) => server?.call?.traceId === traceId)?.server?.call;
  }

  #optionsOf({ path, agent, name: agentName }: AgentFile, name: string): ServerOptions {
    const written = new Map(Object.entries(agent.mcpServers ?? {})).get(name);
    if (!written) throw new InputError(`${agentName} no longer has the server "${name}".`);
    // The model plays no part, so its key need not be set.
    const resolved = resolveAgent(
      { model: { api: 'builtin' }, mcpServers: { [name]: written } },
      this.#variables,
    );
    return {
      agentPath: path,
      baseFolder: dirname(path),
      name,
      settings: resolved.agent.mcpServers?.[name] ?? written,
      secrets: resolved.secrets,
      toolSeconds: agent.timeouts?.toolSeconds,
    };
  }

  async #open(slot: Slot, file: AgentFile): Promise<void> {
    // It may have been disconnected while it waited.
    if (!this.#slots.includes(slot)) return;
    try {
      slot.server = new ConnectedServer(this.#store, this.#optionsOf(file, slot.name));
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
