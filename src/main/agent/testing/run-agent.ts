import { onTestFinished } from 'vitest';
import type { Agent, ApproveMode } from '../../../shared/agent/agent.ts';
import { eventsOfType, type EventType } from '../../../shared/trace/event.ts';
import { isLive } from '../../../shared/trace/summary.ts';
import { startScriptedModel, type Script } from '../../models/testing/scripted-model.ts';
import { Variables } from '../../secrets/variables.ts';
import { scratchFile, scratchFolder, scratchStore } from '../../testing/scratch.ts';
import { exampleServer } from '../../tools/testing/servers.ts';
import { Runs } from '../runs.ts';

type Settings = Partial<Omit<Agent, 'model'>> & {
  model?: Partial<Agent['model']>;
  approve?: ApproveMode;
  prompt?: string;
  variables?: Record<string, string>;
};

async function until<Value>(read: () => Promise<Value | undefined | false>): Promise<Value> {
  for (;;) {
    const value = await read();
    if (value) return value;
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
}

/** Starts a run as the app does: a real agent file, store, model server and MCP servers. */
export async function startAgent(script: Script, settings: Settings = {}) {
  const { approve = 'safe', prompt = 'Go on.', variables: given = {}, ...agent } = settings;
  const model = await startScriptedModel(script);
  onTestFinished(() => model.close());
  const agentPath = scratchFile(
    'agent.json',
    JSON.stringify({
      mcpServers: { example: exampleServer },
      ...agent,
      model: { ...model.settings, ...agent.model },
    }),
  );
  const home = scratchFolder();
  const store = await scratchStore(home);
  const variables = new Variables();
  for (const [name, value] of Object.entries(given)) variables.remember(name, value);
  const openRuns = () => {
    const opened = new Runs(store, variables, (error) => {
      throw error;
    });
    onTestFinished(() => opened.close());
    return opened;
  };
  const runs = openRuns();
  const id = await runs.start({ agentPath, prompt, approve });

  const events = async <Type extends EventType>(type: Type) =>
    eventsOfType(await store.events(id, { types: [type] }), type);
  return {
    id,
    home,
    store,
    runs,
    openRuns,
    requests: model.requests,
    events,
    /** Waits for at least this many. */
    awaited: <Type extends EventType>(type: Type, count = 1) =>
      until(async () => {
        const found = await events(type);
        return found.length >= count && found;
      }),
    ended: (by = runs) =>
      until(
        async () => by.activeIds().length === 0 && !isLive(await store.get(id)) && store.report(id),
      ),
  };
}

export async function runAgent(script: Script, settings?: Settings) {
  const run = await startAgent(script, settings);
  return { ...run, report: await run.ended() };
}

export const weatherIn = (city: unknown) => ({ name: 'get_weather', arguments: { city } });
