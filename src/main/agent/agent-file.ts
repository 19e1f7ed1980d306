import { basename, resolve } from 'node:path';
import { agentSchema, type Agent } from '../../shared/agent/agent.ts';
import { InputError } from '../../shared/errors.ts';
import { describeIssues } from '../../shared/issues.ts';
import { MAX_AGENT_FILE_BYTES } from '../../shared/limits.ts';
import { parseJsonText, rewriteJsonText } from '../files/json-text.ts';
import { readTextFile, writeTextFile } from '../files/text-file.ts';

/** A server's `env` can hold keys. */
export const AGENT_FILE_MODE = 0o600;

export interface AgentFile {
  /** Absolute. */
  path: string;
  /** Its own name, or else the file's. */
  name: string;
  agent: Agent;
  text: string;
}

export function nameFromPath(path: string): string {
  return basename(path).replace(/(\.agent)?\.\w+$/, '');
}

export async function readAgentFile(path: string): Promise<AgentFile> {
  const text = await readTextFile(path, MAX_AGENT_FILE_BYTES);
  const parsed = agentSchema.safeParse(parseJsonText(text, path));
  if (!parsed.success) {
    throw new InputError(`${path} is not a valid agent file: ${describeIssues(parsed.error)}.`);
  }
  const agent = parsed.data;
  return { path: resolve(path), name: agent.name || nameFromPath(path), agent, text };
}

export async function updateAgentFile(file: AgentFile, agent: Agent): Promise<void> {
  await writeTextFile(file.path, rewriteJsonText(file.text, file.agent, agent));
}
