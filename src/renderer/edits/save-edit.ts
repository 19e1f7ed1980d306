import type { ToolEdit } from '../../shared/agent/agent.ts';
import { editToStore, type ToolOrigin } from '../../shared/agent/edit-to-store.ts';
import { changeAgents, type UsableAgent } from '../agents/agent-queries.ts';
import { call } from '../data/client.ts';

export async function saveEdit(
  { path, agent: { edits = {} } }: UsableAgent,
  origin: ToolOrigin,
  wanted: ToolEdit,
  note: string,
): Promise<void> {
  const entry = editToStore(edits, origin, wanted);
  await changeAgents(call('agents.editTool', { path, ...entry, note: note.trim() || undefined }));
}
