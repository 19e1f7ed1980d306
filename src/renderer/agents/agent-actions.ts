import type { AgentEntry } from '../../shared/api/contract.ts';
import { call } from '../data/client.ts';
import { navigate, useView } from '../state/view.ts';
import { agentToSave, anchoredAt, isChanged, type AgentDraft } from './agent-draft.ts';
import { changeAgents, type UsableAgent } from './agent-queries.ts';
import { isNewAgent, setDraft, startNewAgent, useDrafts } from './drafts.ts';

export const openAgent = (agent: string | null): void => navigate({ page: 'agents', agent });

export function isUnsaved(id: string, draft: AgentDraft | undefined): boolean {
  return draft !== undefined && (isNewAgent(id) || isChanged(draft));
}

async function latestAgent(path: string) {
  const entry = (await call('agents.list', {})).find((each) => each.path === path);
  if (!entry?.agent) throw new Error(entry?.problem ?? `${path} is gone, so it was not saved.`);
  return entry.agent;
}

/** Returns the file's path. */
export async function saveDraft(id: string, draft: AgentDraft): Promise<string> {
  const path = isNewAgent(id) ? undefined : id;
  const agent = agentToSave(draft, path ? await latestAgent(path) : draft.base);
  const saved = await changeAgents(call('agents.save', { path, agent }));
  if (useView.getState().agent === id) useView.setState({ agent: saved.path });
  // What was typed during the save is still a draft.
  if (!path || useDrafts.getState().drafts.get(id) === draft) setDraft(id, null);
  return saved.path;
}

export function duplicateAgent({ agent, name, path, managed }: UsableAgent): void {
  const copy = managed ? agent : anchoredAt(path.replace(/[^/\\]*$/, ''), agent);
  startNewAgent({ ...copy, name: `${name} copy` });
}

export async function addAgentFile(path: string): Promise<void> {
  openAgent((await changeAgents(call('agents.add', { path }))).path);
}

export async function removeAgent({ path }: AgentEntry): Promise<void> {
  await changeAgents(call('agents.remove', { path }));
  setDraft(path, null);
  openAgent(null);
}

/** The desktop window would refuse to close and show no question, so only a browser asks. */
export function askBeforeLosingDrafts(): void {
  if (window.loopscopeDesktop) return;
  addEventListener('beforeunload', (event) => {
    const { drafts } = useDrafts.getState();
    if ([...drafts].some(([id, draft]) => isUnsaved(id, draft))) event.preventDefault();
  });
}
