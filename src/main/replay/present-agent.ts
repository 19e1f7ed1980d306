import { isDeepStrictEqual } from 'node:util';
import { AGENT_DEFAULTS, type Agent } from '../../shared/agent/agent.ts';
import type { EventOf } from '../../shared/trace/event.ts';
import type { ServerTool } from '../../shared/trace/tool.ts';
import { readAgentFile } from '../agent/agent-file.ts';
import { listAgentTools } from '../agent/list-agent-tools.ts';
import { inFormat } from '../agent/run-plan.ts';
import { Masker } from '../secrets/masker.ts';
import type { Variables } from '../secrets/variables.ts';

/** An agent as it is today, masked as a recording of it would be. */
export interface PresentAgent {
  agent: Agent;
  tools: ServerTool[];
}

/** Needs no key: the servers are started to be listed, and the model is never asked. */
export async function readPresentAgent(path: string, variables: Variables): Promise<PresentAgent> {
  const file = await readAgentFile(path);
  const { tools, secrets } = await listAgentTools(file, variables);
  return new Masker(secrets).value({ agent: file.agent, tools });
}

/** The settings to replay a run with. The model and its parameters stay the recorded ones. */
export function agentToReplay(run: EventOf<'run.started'>, present: PresentAgent | null): Agent {
  if (!present) return { ...run.agent, template: run.template ?? undefined };
  // A run that was told to use another format than its file's is replayed in that one.
  const isOverridden = run.fileFormat === (present.agent.format ?? AGENT_DEFAULTS.format);
  const agent = inFormat(present.agent, isOverridden ? run.agent.format : undefined);
  return { ...agent, model: run.agent.model };
}

const isSameTool = (a: ServerTool) => (b: ServerTool) =>
  a.server === b.server && a.definition.name === b.definition.name;

/**
 * Today's tools at a later model call. No tool runs, so a server cannot change its list as it did
 * during the recording. What it changed then is changed again here.
 */
export function presentToolsAt(
  { tools }: PresentAgent,
  first: readonly ServerTool[],
  recorded: readonly ServerTool[],
): ServerTool[] {
  if (isDeepStrictEqual(first, recorded)) return tools;
  return recorded.map((tool) =>
    isDeepStrictEqual(tool, first.find(isSameTool(tool)))
      ? (tools.find(isSameTool(tool)) ?? tool)
      : tool,
  );
}
