import { useMutation } from '@tanstack/react-query';
import { Import } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { KEY_PLACES } from '../../shared/api/key-calls.ts';
import type {
  ConfigOffer,
  ConfigRequest,
  OfferedServer,
} from '../../shared/api/server-import-calls.ts';
import { plural } from '../../shared/text.ts';
import { changeAgents, isUsable, useAgents } from '../agents/agent-queries.ts';
import { AgentSelect } from '../agents/agent-select.tsx';
import { call } from '../data/client.ts';
import { changeKeys } from '../sign-in/key-queries.ts';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Callout } from '../ui/display.tsx';
import { Field, TextField } from '../ui/fields.tsx';
import { showDone } from '../ui/toast.tsx';
import { OfferList, type Choices } from './offer-list.tsx';
import { SourcePicker } from './source-picker.tsx';
import './server-import.css';

interface ImportServersProps {
  /** Undefined for an agent that has no file yet. */
  agentPath: string | undefined;
  /** The names of the agent's servers. */
  taken: string[];
  /** Takes the servers into a form. Without it, they go straight into the agent's file. */
  onImport?: (servers: OfferedServer[]) => void;
  /** Shown above the choice of a file. */
  children?: ReactNode;
}

interface Shown {
  request: ConfigRequest;
  offer: ConfigOffer;
}

function useChoices(): Choices & { reset: () => void } {
  const [chosen, setChosen] = useState(new Map<string, boolean>());
  const [values, setValues] = useState(new Map<string, string>());
  return {
    values,
    isChosen: ({ name, suggested }) => chosen.get(name) ?? suggested,
    onChoose: ({ name }, on) => setChosen(new Map(chosen).set(name, on)),
    onValue: (variable, value) => setValues(new Map(values).set(variable, value)),
    reset() {
      setChosen(new Map());
      setValues(new Map());
    },
  };
}

function WorkspaceField({
  assumed,
  onChange,
}: {
  assumed: string;
  onChange: (folder: string) => void;
}) {
  const [typed, setTyped] = useState(assumed);
  const commit = () => typed.trim() !== assumed && typed.trim() !== '' && onChange(typed.trim());
  return (
    <TextField
      mono
      label="Project folder"
      hint="The config refers to its project's folder, and does not say which that is."
      value={typed}
      onChange={setTyped}
      onBlur={commit}
      onKeyDown={({ key }) => key === 'Enter' && commit()}
    />
  );
}

function ImportDialog({
  agentPath,
  taken,
  onImport,
  onClose,
  children,
}: ImportServersProps & { onClose: () => void }) {
  const [shown, setShown] = useState<Shown | null>(null);
  const choices = useChoices();
  const read = useMutation({
    mutationFn: async (request: ConfigRequest) =>
      setShown({ request, offer: await call('serverImport.read', request) }),
  });
  const ids = shown?.offer.servers.filter(choices.isChosen).map(({ id }) => id) ?? [];
  const accept = useMutation({
    async mutationFn({ request }: Shown) {
      const values = [...choices.values]
        .map(([variable, value]) => ({ variable, value }))
        .filter(({ value }) => value.trim() !== '');
      const accepted = call('serverImport.accept', { ...request, ids, values, save: !onImport });
      const { servers, keys } = await changeKeys(changeAgents(accepted));
      onImport?.(servers);
      const place = keys.some((key) => key.place === 'file') ? 'file' : 'keychain';
      const kept =
        keys.length > 0 ? ` Kept ${plural(keys.length, 'secret')} in ${KEY_PLACES[place]}.` : '';
      showDone(`Added ${plural(servers.length, 'server')}.${kept}`);
      onClose();
    },
  });
  function back() {
    setShown(null);
    choices.reset();
    accept.reset();
  }
  const error = read.error ?? accept.error;
  return (
    <Dialog
      size="wide"
      title="Import servers"
      description={
        shown
          ? 'Read each command: it runs on this machine when you check the server or run the agent.'
          : 'From Claude Desktop, Claude Code, Cursor or VS Code. Importing starts nothing.'
      }
      onClose={onClose}
      footer={
        <>
          {shown && (
            <Button variant="quiet" onClick={back}>
              Back
            </Button>
          )}
          <span className="spacer" />
          <Button onClick={onClose}>Cancel</Button>
          {shown && (
            <Button
              variant="primary"
              disabled={ids.length === 0}
              busy={accept.isPending || read.isPending}
              onClick={() => accept.mutate(shown)}
            >
              Add {plural(ids.length, 'server')}
            </Button>
          )}
        </>
      }
    >
      {!shown && children}
      {!shown && (
        <SourcePicker
          agentPath={agentPath}
          onPick={(source) => read.mutate({ source, agentPath, taken })}
        />
      )}
      {shown?.offer.assumedWorkspace && (
        <WorkspaceField
          key={shown.offer.assumedWorkspace}
          assumed={shown.offer.assumedWorkspace}
          onChange={(workspace) => read.mutate({ ...shown.request, workspace })}
        />
      )}
      {shown && <OfferList offer={shown.offer} choices={choices} />}
      {error && (
        <div role="alert">
          <Callout tone="failure">{error.message}</Callout>
        </div>
      )}
    </Dialog>
  );
}

export function ImportServersButton(props: ImportServersProps) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button icon={Import} onClick={() => setOpen(true)}>
        Import servers
      </Button>
      {open && <ImportDialog {...props} onClose={() => setOpen(false)} />}
    </>
  );
}

/** For a page that is about no one agent. Shows nothing while there is none to add to. */
export function ImportIntoAgentButton() {
  const agents = useAgents().data?.filter(isUsable) ?? [];
  const [chosen, setChosen] = useState<string>();
  const entry = agents.find(({ path }) => path === chosen) ?? agents[0];
  if (!entry) return null;
  return (
    <ImportServersButton agentPath={entry.path} taken={Object.keys(entry.agent.mcpServers ?? {})}>
      <Field label="Add them to the agent">
        {(control) => <AgentSelect {...control} value={entry.path} onChange={setChosen} />}
      </Field>
    </ImportServersButton>
  );
}
