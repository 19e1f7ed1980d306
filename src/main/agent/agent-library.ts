import { existsSync } from 'node:fs';
import { mkdir, readFile, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Agent, ToolEdit } from '../../shared/agent/agent.ts';
import type { AgentEntry } from '../../shared/api/contract.ts';
import { messageOf } from '../../shared/errors.ts';
import { takeTurns } from '../../shared/in-turn.ts';
import { fileProblem, writeTextFile } from '../files/text-file.ts';
import { fullPath, libraryFiles } from '../files/user-paths.ts';
import { installPath } from '../install-paths.ts';
import type { Store } from '../store/store.ts';
import { AGENT_FILE_MODE, nameFromPath, readAgentFile, updateAgentFile } from './agent-file.ts';

const EXAMPLE_FILE = 'weather.agent.json';

/** The agents that the app offers: files in the data folder, and others that were run or added. */
export class AgentLibrary {
  readonly folder: string;
  readonly #store: Store;
  /** Two changes at once would each start from the old text, and one would be lost. */
  readonly #inTurn = takeTurns();

  constructor(home: string, store: Store) {
    this.folder = join(home, 'agents');
    this.#store = store;
  }

  /** A new data folder gets the example, once, so that removing it lasts. */
  async prepare(): Promise<void> {
    const made = await mkdir(this.folder, { recursive: true, mode: 0o700 }).catch((error) => {
      throw fileProblem('create', this.folder, error);
    });
    if (!made) return;
    const example = await readFile(installPath('resources', 'examples', EXAMPLE_FILE), 'utf8');
    await writeTextFile(join(this.folder, EXAMPLE_FILE), example, AGENT_FILE_MODE);
  }

  async list(): Promise<AgentEntry[]> {
    const paths = await libraryFiles(this.folder, await this.#store.agentFiles());
    const entries = await Promise.all(paths.map((path) => this.#entry(path)));
    return entries.toSorted((a, b) => a.name.localeCompare(b.name));
  }

  async add(typedPath: string): Promise<AgentEntry> {
    const file = await readAgentFile(fullPath(typedPath, 'agent file'));
    await this.#store.addAgentFile(file.path);
    return this.#entry(file.path);
  }

  create(agent: Agent): Promise<AgentEntry> {
    return this.#inTurn(async () => {
      const stem =
        agent.name
          ?.toLowerCase()
          .match(/[a-z0-9]+/g)
          ?.join('-')
          .slice(0, 60) ?? 'agent';
      let path = join(this.folder, `${stem}.agent.json`);
      for (let copy = 2; existsSync(path); copy++)
        path = join(this.folder, `${stem}-${copy}.agent.json`);
      await writeTextFile(path, `${JSON.stringify(agent, null, 2)}\n`, AGENT_FILE_MODE);
      return this.#entry(path);
    });
  }

  update(path: string, change: (agent: Agent) => Agent): Promise<AgentEntry> {
    return this.#inTurn(async () => {
      const file = await readAgentFile(path);
      await updateAgentFile(file, change(file.agent));
      return this.#entry(file.path);
    });
  }

  editTool(path: string, tool: string, edit: ToolEdit | null): Promise<AgentEntry> {
    return this.update(path, (agent) => {
      const edits = new Map(Object.entries(agent.edits ?? {}));
      if (edit === null) edits.delete(tool);
      else edits.set(tool, edit);
      return { ...agent, edits: edits.size > 0 ? Object.fromEntries(edits) : undefined };
    });
  }

  async remove(path: string): Promise<void> {
    await this.#store.removeAgentFile(path);
    if (dirname(path) === this.folder) await rm(path, { force: true });
  }

  async #entry(path: string): Promise<AgentEntry> {
    const managed = dirname(path) === this.folder;
    try {
      const { name, agent } = await readAgentFile(path);
      return { path, name, managed, agent, problem: null };
    } catch (error) {
      return { path, name: nameFromPath(path), managed, agent: null, problem: messageOf(error) };
    }
  }
}
