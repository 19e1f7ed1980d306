import { dirname } from 'node:path';
import { InputError, messageOf } from '../../shared/errors.ts';
import {
  readySuite,
  suitePlan,
  type ReadySuite,
  type SuiteChoices,
} from '../../shared/suite/suite-plan.ts';
import { needsAgentTools, type Suite } from '../../shared/suite/suite.ts';
import { readAgentFile, type AgentFile } from '../agent/agent-file.ts';
import { resolveAgent } from '../agent/resolve-agent.ts';
import { Sampler } from '../experiments/sampler.ts';
import { secretsInAgent } from '../secrets/find-secrets.ts';
import { Masker } from '../secrets/masker.ts';
import type { Variables } from '../secrets/variables.ts';
import { checkServer } from '../tools/check-server.ts';
import { readSuiteFile } from './suite-file.ts';

export interface LoadedSuite extends ReadySuite {
  suite: Suite;
  /** For the `Sampler`, which adds the model's own. */
  secrets: string[];
}

export async function listAgentTools({ agent, path }: AgentFile, variables: Variables) {
  // Listing needs no model, so a missing key must not stop it.
  const resolved = resolveAgent({ ...agent, model: { api: 'builtin' } }, variables);
  const lists = await Promise.allSettled(
    Object.entries(resolved.agent.mcpServers ?? {}).map(async ([name, server]) => {
      const { tools } = await checkServer({ name, server, baseFolder: dirname(path) });
      return tools.map((definition) => ({ server: name, definition }));
    }),
  );
  const tools = lists.flatMap((list) => {
    if (list.status === 'fulfilled') return list.value;
    throw new InputError(new Masker(resolved.secrets).text(messageOf(list.reason)));
  });
  return { tools, secrets: resolved.secrets };
}

/** Starts the agent's servers only to list them, and not at all if no case needs their tools. */
export async function loadSuite(path: string, variables: Variables): Promise<LoadedSuite> {
  const file = await readSuiteFile(path);
  const agentFile = await readAgentFile(file.agentPath);
  const { tools, secrets } = needsAgentTools(file.suite)
    ? await listAgentTools(agentFile, variables)
    : { tools: [], secrets: [] };
  return {
    ...readySuite(file, agentFile.agent, tools),
    suite: file.suite,
    secrets: [...secrets, ...secretsInAgent(agentFile.agent)],
  };
}

export function samplerFor(loaded: LoadedSuite, choices: SuiteChoices, variables: Variables) {
  if (loaded.cases.length === 0) throw new InputError(`${loaded.path} has no cases.`);
  return new Sampler(suitePlan(loaded, choices), variables, loaded.secrets);
}
