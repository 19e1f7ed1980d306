import { Bot, CircleAlert, FilePlus2, Plus } from 'lucide-react';
import { useState } from 'react';
import { modelLabel, type Agent } from '../../shared/agent/agent.ts';
import { useAction } from '../data/use-action.ts';
import { useView } from '../state/view.ts';
import { Button, IconButton } from '../ui/button.tsx';
import { Badge, Pending } from '../ui/display.tsx';
import { PathDialog } from '../ui/path-dialog.tsx';
import { SidebarRow } from '../ui/sidebar-row.tsx';
import { addAgentFile, isUnsaved, openAgent } from './agent-actions.ts';
import { useAgents } from './agent-queries.ts';
import { isNewAgent, startNewAgent, useDrafts } from './drafts.ts';
import './agents.css';

function AddFile() {
  const [asking, setAsking] = useState(false);
  const choose = useAction(async () => {
    if (!window.loopscopeDesktop) return setAsking(true);
    const path = await window.loopscopeDesktop.chooseAgentFile();
    if (path !== null) await addAgentFile(path);
  });
  return (
    <>
      <IconButton
        variant="default"
        icon={FilePlus2}
        label="Add an agent file"
        onClick={() => choose.mutate()}
      />
      {asking && (
        <PathDialog
          title="Add an agent file"
          description="The file stays where it is, and adding it starts nothing."
          example="~/project/support.agent.json"
          onAdd={addAgentFile}
          onClose={() => setAsking(false)}
        />
      )}
    </>
  );
}

function modelText({ model }: Agent): string {
  return model.api === 'builtin' || model.name ? modelLabel(model) : 'No model yet';
}

function AgentRow({ id, name, agent }: { id: string; name: string; agent: Agent | null }) {
  const isOpen = useView((view) => view.agent === id);
  const unsaved = useDrafts(({ drafts }) => isUnsaved(id, drafts.get(id)));
  return (
    <li>
      <SidebarRow
        icon={agent ? <Bot aria-hidden /> : <CircleAlert className="field-error" aria-hidden />}
        title={name}
        hint={isNewAgent(id) ? name : id}
        marks={unsaved && <Badge tone="accent">Unsaved</Badge>}
        details={agent ? modelText(agent) : 'Cannot be read'}
        isOpen={isOpen}
        onOpen={() => openAgent(id)}
      />
    </li>
  );
}

export function AgentList() {
  const { data: agents, error } = useAgents();
  const drafts = useDrafts((state) => state.drafts);
  return (
    <>
      <div className="agent-list-actions row">
        <Button icon={Plus} onClick={() => startNewAgent()}>
          New agent
        </Button>
        <AddFile />
      </div>
      <div className="sidebar-list">
        {!agents && <Pending error={error} />}
        <ul aria-label="Agents">
          {[...drafts]
            .filter(
              ([id, draft]) => isUnsaved(id, draft) && !agents?.some(({ path }) => path === id),
            )
            .map(([id, { fields }]) => (
              <AgentRow key={id} id={id} name={fields.name ?? 'New agent'} agent={fields} />
            ))}
          {agents?.map(({ path, name, agent }) => (
            <AgentRow key={path} id={path} name={name} agent={agent} />
          ))}
        </ul>
      </div>
    </>
  );
}
