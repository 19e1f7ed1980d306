import { dirname } from 'node:path';
import { AGENT_DEFAULTS, type Agent } from '../../shared/agent/agent.ts';
import { InputError, messageOf } from '../../shared/errors.ts';
import type { Arm } from '../../shared/experiment/plan.ts';
import { caseOf, type ReadySuite } from '../../shared/suite/suite-plan.ts';
import { SUITE_DEFAULTS, type Suite } from '../../shared/suite/suite.ts';
import { readAgentFile, type AgentFile } from '../agent/agent-file.ts';
import { resolveAgent } from '../agent/resolve-agent.ts';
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

function baselineArm({ model, format, system, template, edits, timeouts }: Agent): Arm {
  return {
    label: 'Baseline',
    model,
    format: format ?? AGENT_DEFAULTS.format,
    system,
    template,
    edits: edits ?? {},
    timeoutSeconds: timeouts?.modelSeconds,
  };
}

async function listTools({ agent, path }: AgentFile, variables: Variables) {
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
  const { suite, ...file } = await readSuiteFile(path);
  const agentFile = await readAgentFile(file.agentPath);
  const { tools, secrets } = suite.cases.some((written) => !written.tools)
    ? await listTools(agentFile, variables)
    : { tools: [], secrets: [] };
  const arm = baselineArm(agentFile.agent);
  return {
    path: file.path,
    name: file.name,
    agentPath: file.agentPath,
    suite,
    samples: suite.samples ?? SUITE_DEFAULTS.samples,
    tools,
    cases: suite.cases.map((written) => caseOf(written, tools, arm.edits)),
    arm,
    secrets: [...secrets, ...secretsInAgent(agentFile.agent)],
  };
}
