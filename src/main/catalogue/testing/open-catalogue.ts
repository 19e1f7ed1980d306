import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import type { Agent } from '../../../shared/agent/agent.ts';
import {
  CALLS,
  type CallInput,
  type CallName,
  type CallOutput,
} from '../../../shared/api/contract.ts';
import { AgentLibrary } from '../../agent/agent-library.ts';
import { Runs } from '../../agent/runs.ts';
import { ModelProxy } from '../../proxy/model-proxy.ts';
import { Variables } from '../../secrets/variables.ts';
import { createHandlers } from '../../server/handlers/handlers.ts';
import { scratchFolder, scratchStore } from '../../testing/scratch.ts';

const PATIENCE = { timeout: 30_000, interval: 20 };

/** The core's handlers on a new data folder, with every input and answer held to the contract. */
export async function openCatalogue() {
  const home = scratchFolder();
  const store = await scratchStore(home);
  const variables = new Variables();
  const runs = new Runs(store, variables, (error) => expect.fail(String(error)));
  onTestFinished(() => runs.close());
  const agents = new AgentLibrary(home, store);
  const onClose = (close: () => Promise<void>) => onTestFinished(close);
  const settings = await store.proxySettings();
  const proxy = new ModelProxy({
    home,
    store,
    settings,
    onFault: (error) => expect.fail(String(error)),
  });
  const handlers = createHandlers({ home, store, runs, agents, variables, proxy, onClose });
  const folder = scratchFolder();

  async function call<Name extends CallName>(name: Name, input: CallInput<Name>) {
    const output = await Reflect.apply(handlers[name], null, [CALLS[name].input.parse(input)]);
    return CALLS[name].output.parse(output ?? {}) as CallOutput<Name>;
  }
  async function writeAgent(agent: Partial<Agent>, name = 'agent'): Promise<string> {
    const path = join(folder, `${name}.json`);
    writeFileSync(path, JSON.stringify({ model: { api: 'builtin' }, ...agent }));
    await store.addAgentFile(path);
    return path;
  }
  async function ended({ id }: { id: string }) {
    await expect.poll(() => call('runs.active', {}), PATIENCE).not.toContain(id);
    return store.report(id);
  }
  const tools = async () => (await call('catalogue.list', {})).tools;
  async function tool(name: string, server?: string) {
    const found = (await tools()).find(
      (entry) => entry.name === name && entry.server === (server ?? entry.server),
    );
    return found ?? expect.fail(`${name} is not in the catalogue`);
  }
  return { home, folder, store, variables, call, writeAgent, ended, tools, tool };
}
