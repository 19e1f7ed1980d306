import type { AgentEntry } from '../../shared/api/contract.ts';
import { call } from '../data/client.ts';
import { deleteWithUndo, quoted } from '../state/undo.ts';
import { navigate, useView } from '../state/view.ts';
import { agentToSave, anchoredAt, isChanged, type AgentDraft } from './agent-draft.ts';
import { changeAgents, type UsableAgent } from './agent-queries.ts';
import { isNewAgent, setDraft, startNewAgent, useDrafts } from './drafts.ts';

export const openAgent = (agent: string | null): void => navigate({ page: 'agents', agent });

export function isUnsaved(id: string, draft: AgentDraft | undefined): boolean {
  return draft !== undefined && (isNewAgent(id) || isChanged(draft));
}

/** Returns the file's path. A draft whose file is gone gets a new one, as a new agent does. */
export async function saveDraft(id: string, draft: AgentDraft): Promise<string> {
  const latest = (await call('agents.list', {})).find((entry) => entry.path === id);
  if (latest?.problem) throw new Error(latest.problem);
  const path = latest?.path;
  const agent = agentToSave(draft, latest?.agent ?? draft.base);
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

export function removeAgent({ path, name, managed }: AgentEntry): Promise<void> {
  const draft = useDrafts.getState().drafts.get(path) ?? null;
  return deleteWithUndo(
    { kind: 'agent', path },
    {
      done: managed
        ? `Deleted the file of ${quoted(name)}. Its traces stay.`
        : `Removed ${quoted(name)} from the list. Its file stays.`,
      onDeleted() {
        setDraft(path, null);
        openAgent(null);
      },
      onRestored() {
        setDraft(path, draft);
        openAgent(path);
      },
    },
  );
}

export function askBeforeLosingDrafts(): void {
  addEventListener('beforeunload', (event) => {
    const { drafts } = useDrafts.getState();
    if ([...drafts].some(([id, draft]) => isUnsaved(id, draft))) event.preventDefault();
  });
}
