import { dirname } from 'node:path';
import {
  AGENT_DEFAULTS,
  type Agent,
  type ApproveMode,
  type FormatId,
} from '../../shared/agent/agent.ts';
import type { Variables } from '../secrets/variables.ts';
import { readAgentFile } from './agent-file.ts';
import { resolveAgent, snapshotOf, type ResolvedAgent } from './resolve-agent.ts';

export interface RunChoices {
  agentPath: string;
  format?: FormatId | undefined;
  approve: ApproveMode;
}

/** An agent file, read and made ready to run. */
export interface RunPlan extends ResolvedAgent {
  agentPath: string;
  baseFolder: string;
  format: FormatId;
  approve: ApproveMode;
  snapshot: Agent;
}

/** Fails before any trace exists, so that a typing error leaves nothing behind. */
export async function planRun(choices: RunChoices, variables: Variables): Promise<RunPlan> {
  const file = await readAgentFile(choices.agentPath);
  const ownFormat = file.agent.format ?? AGENT_DEFAULTS.format;
  const format = choices.format ?? ownFormat;
  // A template that asks for ReAct would only mislead in structured chat, and the reverse.
  const fitsFormat = ownFormat === format || ownFormat === 'tools';
  const template = fitsFormat ? file.agent.template : undefined;
  const written = { ...file.agent, name: file.name, format, template };
  return {
    ...resolveAgent(written, variables),
    agentPath: file.path,
    baseFolder: dirname(file.path),
    format,
    approve: choices.approve,
    snapshot: snapshotOf(written),
  };
}
