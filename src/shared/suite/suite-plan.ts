import { AGENT_DEFAULTS, type Agent, type Edits } from '../agent/agent.ts';
import { DEFAULT_CONCURRENCY, type Arm, type Case, type Plan } from '../experiment/plan.ts';
import { findToolKey, NO_CALL } from '../experiment/tool-keys.ts';
import type { ServerTool } from '../trace/tool.ts';
import { readChatHistory, serverToolsOf } from './from-chat.ts';
import { promptOf, SUITE_DEFAULTS, type Suite, type SuiteCase } from './suite.ts';

/** A suite with its agent's tools listed: all that a plan needs. */
export interface ReadySuite {
  /** Absolute, as `agentPath` is. */
  path: string;
  name: string;
  agentPath: string;
  samples: number;
  /** The agent's. Empty when every case has its own. */
  tools: ServerTool[];
  cases: Case[];
  /** The agent as it is now. */
  arm: Arm;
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

/** A name that is no tool's stays as it is, and `planCaveats` warns of it. */
function keyFor(name: string, tools: readonly ServerTool[], edits: Edits): string {
  return findToolKey(name, tools, [edits]) ?? name;
}

export function caseOf(written: SuiteCase, agentTools: readonly ServerTool[], edits: Edits): Case {
  const { prompt = '', messages = [{ role: 'user', content: prompt }], expect } = written;
  const { system, history } = readChatHistory(messages);
  const own = written.tools && serverToolsOf(written.tools);
  const tools = own ?? agentTools;
  const called = history.flatMap(({ message }) =>
    message.parts.flatMap((part) => (part.type === 'call' ? [part.name] : [])),
  );
  return {
    label: promptOf(written),
    history,
    writtenBy: { format: 'tools', model: null },
    calledAs: [...new Set(called)].map((name) => [name, keyFor(name, tools, edits)]),
    ...(system !== undefined && { system }),
    ...(own && { tools: own }),
    expect: expect === null || expect === NO_CALL ? null : keyFor(expect, tools, edits),
    ...(written.arguments && { arguments: written.arguments }),
  };
}

export function readySuite(
  file: Pick<ReadySuite, 'path' | 'name' | 'agentPath'> & { suite: Suite },
  agent: Agent,
  tools: ServerTool[],
): ReadySuite {
  const { path, name, agentPath, suite } = file;
  const arm = baselineArm(agent);
  const cases = suite.cases.map((written) => caseOf(written, tools, arm.edits));
  return {
    path,
    name,
    agentPath,
    samples: suite.samples ?? SUITE_DEFAULTS.samples,
    tools,
    cases,
    arm,
  };
}

export interface SuiteChoices {
  /** Stand in for the agent's in a second arm. */
  edits?: Edits | undefined;
  samples?: number | undefined;
  concurrency?: number | undefined;
}

export function suitePlan(ready: ReadySuite, choices: SuiteChoices = {}): Plan {
  const { path, name, agentPath, tools, cases, arm } = ready;
  const { edits } = choices;
  // A case may already expect the name that the edit gives a tool.
  const underEdit = (asked: Case): Case =>
    edits && asked.expect !== null
      ? { ...asked, expect: keyFor(asked.expect, asked.tools ?? tools, edits) }
      : asked;
  return {
    kind: 'suite',
    title: name,
    subject: { suitePath: path, agentPath },
    tools,
    cases: cases.map(underEdit),
    arms: edits ? [arm, { ...arm, label: 'With the edit', edits }] : [arm],
    samples: choices.samples ?? ready.samples,
    concurrency: choices.concurrency ?? DEFAULT_CONCURRENCY,
    shuffle: false,
    seed: 1,
  };
}
