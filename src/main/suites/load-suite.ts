import { InputError } from '../../shared/errors.ts';
import {
  readySuite,
  suitePlan,
  type ReadySuite,
  type SuiteChoices,
} from '../../shared/suite/suite-plan.ts';
import { needsAgentTools, type Suite } from '../../shared/suite/suite.ts';
import { readAgentFile } from '../agent/agent-file.ts';
import { listAgentTools } from '../agent/list-agent-tools.ts';
import { Sampler } from '../experiments/sampler.ts';
import { secretsInAgent } from '../secrets/find-secrets.ts';
import type { Variables } from '../secrets/variables.ts';
import { readSuiteFile } from './suite-file.ts';

export interface LoadedSuite extends ReadySuite {
  suite: Suite;
  /** For the `Sampler`, which adds the model's own. */
  secrets: string[];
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
