import { Bot, CircleAlert, Plus, RotateCw, SearchX } from 'lucide-react';
import { useEffect, useMemo } from 'react';
import type { AgentEntry } from '../../shared/api/contract.ts';
import { useComposer } from '../runs/composer-state.ts';
import { useView } from '../state/view.ts';
import { Button } from '../ui/button.tsx';
import { EmptyState, Pending } from '../ui/display.tsx';
import { isUnsaved } from './agent-actions.ts';
import { draftOf } from './agent-draft.ts';
import { AgentForm } from './agent-form.tsx';
import { AgentMenu } from './agent-menu.tsx';
import { useAgents } from './agent-queries.ts';
import { setDraft, startNewAgent, useDrafts } from './drafts.ts';
import './agents.css';

function Unreadable({ entry }: { entry: AgentEntry }) {
  const { refetch } = useAgents();
  return (
    <EmptyState icon={CircleAlert} title="This agent file cannot be read">
      <p>{entry.problem}</p>
      <div className="agent-empty-actions row">
        <Button icon={RotateCw} onClick={() => void refetch()}>
          Read it again
        </Button>
        <AgentMenu entry={entry} />
      </div>
    </EmptyState>
  );
}

function OpenAgent({ id, entry }: { id: string; entry: AgentEntry | undefined }) {
  const typed = useDrafts(({ drafts }) => drafts.get(id));
  const saved = entry?.agent;
  const fresh = useMemo(() => saved && draftOf(saved), [saved]);
  // A draft with no change left in it would hide what the file has gained since.
  const isStale = typed && saved && typed.base !== saved && !isUnsaved(id, typed);
  useEffect(() => {
    if (isStale) setDraft(id, null);
  }, [id, isStale]);

  if (entry && !saved) return <Unreadable entry={entry} />;
  const draft = typed ?? fresh;
  if (draft && (entry || isUnsaved(id, draft)))
    return <AgentForm id={id} entry={entry} draft={draft} />;
  return (
    <EmptyState icon={SearchX} title="There is no such agent">
      It was removed, moved or never saved. Choose an agent from the list.
    </EmptyState>
  );
}

export function AgentsPage() {
  const { data: agents, error } = useAgents();
  const named = useView((view) => view.agent);
  const lastRun = useComposer((state) => state.agentPath);
  const unsaved = useDrafts(
    ({ drafts }) => [...drafts].findLast((each) => isUnsaved(...each))?.[0],
  );
  const usual = agents?.find(({ path }) => path === lastRun) ?? agents?.[0];
  const id = named ?? unsaved ?? usual?.path;
  useEffect(() => {
    if (named === null && id !== undefined) useView.setState({ agent: id });
  }, [named, id]);

  if (!agents) return <Pending error={error} />;
  if (id === undefined) {
    return (
      <EmptyState icon={Bot} title="No agents yet">
        <p>An agent is a model, a prompt and the MCP servers whose tools it may call.</p>
        <div className="agent-empty-actions row">
          <Button variant="primary" icon={Plus} onClick={() => startNewAgent()}>
            New agent
          </Button>
        </div>
      </EmptyState>
    );
  }
  return <OpenAgent key={id} id={id} entry={agents.find(({ path }) => path === id)} />;
}
