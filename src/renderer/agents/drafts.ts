import { create } from 'zustand';
import type { Agent } from '../../shared/agent/agent.ts';
import { navigate } from '../state/view.ts';
import { draftOf, type AgentDraft } from './agent-draft.ts';

const NEW_PREFIX = 'new-';
const BLANK_AGENT: Agent = { name: 'New agent', model: { api: 'chat' } };

/** By path, or by a made-up id before there is a file. In memory only, as a draft can hold keys. */
export const useDrafts = create<{ drafts: ReadonlyMap<string, AgentDraft> }>(() => ({
  drafts: new Map(),
}));

export const isNewAgent = (id: string): boolean => id.startsWith(NEW_PREFIX);

/** Null drops the draft. */
export function setDraft(id: string, draft: AgentDraft | null): void {
  const drafts = new Map(useDrafts.getState().drafts);
  if (draft) drafts.set(id, draft);
  else drafts.delete(id);
  useDrafts.setState({ drafts });
}

let newAgents = 0;

/** Opens the form on an agent that has no file until it is saved. */
export function startNewAgent(from: Agent = BLANK_AGENT): void {
  const id = `${NEW_PREFIX}${++newAgents}`;
  setDraft(id, draftOf(from));
  navigate({ page: 'agents', agent: id });
}
