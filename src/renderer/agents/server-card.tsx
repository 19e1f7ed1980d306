import { useMutation } from '@tanstack/react-query';
import { PlugZap, Trash2 } from 'lucide-react';
import { useEffect, useRef, useState } from 'react';
import type { ServerSettings } from '../../shared/agent/agent.ts';
import type { AgentEntry, CallInput } from '../../shared/api/contract.ts';
import { call } from '../data/client.ts';
import { OAuthFields } from '../sign-in/oauth-fields.tsx';
import { refreshSignIns, ServerSignIn } from '../sign-in/server-sign-in.tsx';
import { Button, IconButton } from '../ui/button.tsx';
import { Callout } from '../ui/display.tsx';
import { Checkbox, Field, FieldError, Input, TextArea, TextField } from '../ui/fields.tsx';
import { KindIcon } from '../ui/step-icons.tsx';
import { Segmented } from '../ui/tabs.tsx';
import { splitCommand } from './command-line.ts';
import { isSame } from './merge-changes.ts';
import { PairsField } from './pairs-field.tsx';
import { TEXT_VALUES } from './pairs.ts';
import { serverDraft, settingsOf, type ServerDraft, type serverProblems } from './server-draft.ts';
import { ServerTools } from './server-tools.tsx';

const TRANSPORTS = [
  { value: 'stdio', label: 'stdio' },
  { value: 'http', label: 'HTTP' },
] as const;

const SECRET_HINT = (
  <>
    Saved in the agent file as typed. Write <code>{'${NAME}'}</code> to take a secret from the
    environment or your kept keys instead.
  </>
);

type Problems = ReturnType<typeof serverProblems>;

interface FieldsProps {
  server: ServerDraft;
  errors: Partial<Problems>;
  onChange: (server: ServerDraft) => void;
}

const withSettings = (server: ServerDraft, changed: ServerSettings): ServerDraft => ({
  ...server,
  settings: { ...server.settings, ...changed },
});

function CommandHint({ line }: { line: string }) {
  // Quotes and backslashes are where a line can mean something other than it seems to.
  const words = /["'\\]/.test(line) ? splitCommand(line) : null;
  if (!words) return 'With its arguments. No shell is used.';
  return (
    <span className="command-words">
      Read as
      {words.map((word, index) => (
        <code key={index}>{word}</code>
      ))}
    </span>
  );
}

function StdioFields({ server, errors, onChange }: FieldsProps) {
  return (
    <>
      <div className="server-command">
        <TextField
          mono
          label="Command"
          placeholder="node server.js"
          hint={<CommandHint line={server.commandLine} />}
          error={errors.command}
          value={server.commandLine}
          onChange={(commandLine) => onChange({ ...server, commandLine })}
        />
        <TextField
          mono
          label="Working folder"
          placeholder="."
          hint="From the agent file's folder."
          value={server.settings.cwd ?? ''}
          onChange={(cwd) => onChange(withSettings(server, { cwd: cwd || undefined }))}
        />
      </div>
      <PairsField
        secret
        label="Environment"
        noun="variable"
        hint={SECRET_HINT}
        example={['API_TOKEN', '${MY_TOKEN}']}
        values={TEXT_VALUES}
        value={server.settings.env}
        onChange={(env) => onChange(withSettings(server, { env }))}
      />
    </>
  );
}

function HttpFields({ server, errors, onChange }: FieldsProps) {
  return (
    <>
      <TextField
        mono
        label="URL"
        placeholder="http://127.0.0.1:3000/mcp"
        hint="A Streamable HTTP or SSE endpoint."
        error={errors.url}
        value={server.settings.url ?? ''}
        onChange={(url) => onChange(withSettings(server, { url: url.trim() || undefined }))}
      />
      <PairsField
        secret
        label="Headers"
        noun="header"
        hint={SECRET_HINT}
        example={['Authorization', 'Bearer ${MY_TOKEN}']}
        values={TEXT_VALUES}
        value={server.settings.headers}
        onChange={(headers) => onChange(withSettings(server, { headers }))}
      />
      <OAuthFields
        value={server.settings.oauth}
        onChange={(oauth) => onChange(withSettings(server, { oauth }))}
      />
    </>
  );
}

function RootsField({ server, onChange }: Omit<FieldsProps, 'errors'>) {
  const { roots = [] } = server.settings;
  const change = (text: string) =>
    onChange(withSettings(server, { roots: text === '' ? undefined : text.split('\n') }));
  return (
    <Field label="Roots" hint="Folders that the server is told to work in, one on each line.">
      {(control) => (
        <TextArea
          {...control}
          mono
          placeholder="None"
          rows={Math.max(roots.length, 1)}
          value={roots.join('\n')}
          onChange={change}
        />
      )}
    </Field>
  );
}

interface ServerCardProps {
  server: ServerDraft;
  entry: AgentEntry | undefined;
  problems: Problems;
  showErrors: boolean;
  onChange: (server: ServerDraft) => void;
  onRemove: () => void;
}

export function ServerCard(props: ServerCardProps) {
  const { server, entry, problems, onChange } = props;
  const [tried, setTried] = useState(false);
  const errors = props.showErrors || tried ? problems : { name: problems.name };
  const { name } = server;
  const settings = settingsOf(server);
  const connection = { ...settings, alwaysAsk: undefined };

  const check = useMutation({
    mutationFn: (input: CallInput<'servers.check'>) => call('servers.check', input),
    onError: refreshSignIns,
  });
  // A result is shown only beside the settings that gave it.
  const isCurrent = isSame(check.variables?.server, connection);
  const checking = isCurrent && check.isPending;
  const result = useRef<HTMLDivElement>(null);
  const outcome = check.error ?? check.data;
  useEffect(() => {
    if (outcome) result.current?.scrollIntoView({ block: 'nearest' });
  }, [outcome]);
  function startCheck() {
    const isComplete = Object.values(problems).every((problem) => problem === undefined);
    setTried(!isComplete);
    if (isComplete) check.mutate({ name, server: connection, agentPath: entry?.path });
  }
  const isSaved = Object.entries(entry?.agent?.mcpServers ?? {}).some(
    ([savedName, saved]) =>
      savedName === name && isSame(settingsOf(serverDraft('', name, saved)), settings),
  );

  const Fields = server.transport === 'http' ? HttpFields : StdioFields;
  return (
    <fieldset className="server-card stack" aria-label={`Server ${name}`}>
      <header className="row">
        <KindIcon kind="discovery" />
        <Input
          mono
          aria-label="Server name"
          aria-invalid={errors.name !== undefined}
          value={server.name}
          onChange={(typed) => onChange({ ...server, name: typed })}
          onBlur={() => name !== name.trim() && onChange({ ...server, name: name.trim() })}
        />
        <Segmented
          label="Transport"
          choices={TRANSPORTS}
          value={server.transport}
          onChange={(transport) => onChange({ ...server, transport })}
        />
        <span className="spacer" />
        <Button icon={PlugZap} disabled={checking} onClick={startCheck}>
          {checking ? 'Checking…' : 'Check'}
        </Button>
        <IconButton icon={Trash2} label="Remove this server" onClick={props.onRemove} />
      </header>
      {errors.name && <FieldError>{errors.name}</FieldError>}
      <Fields server={server} errors={errors} onChange={onChange} />
      <RootsField server={server} onChange={onChange} />
      <ServerSignIn server={connection} onSignedIn={startCheck} onSignedOut={check.reset} />
      <Checkbox
        label="Always ask"
        hint="Before every call, even to a tool that says it is read-only."
        checked={server.settings.alwaysAsk ?? false}
        onChange={(on) => onChange(withSettings(server, { alwaysAsk: on || undefined }))}
      />
      <Checkbox
        label="Prefer the legacy era"
        hint="For a server that speaks both eras, but whose tools can ask questions only in the older one."
        checked={server.settings.preferLegacy ?? false}
        onChange={(on) => onChange(withSettings(server, { preferLegacy: on || undefined }))}
      />
      <div ref={result} className="server-result stack" aria-live="polite">
        {isCurrent && check.error && <Callout tone="failure">{check.error.message}</Callout>}
        {isCurrent && check.data && (
          <ServerTools
            found={check.data}
            server={name}
            agentPath={isSaved ? entry?.path : undefined}
          />
        )}
      </div>
    </fieldset>
  );
}
