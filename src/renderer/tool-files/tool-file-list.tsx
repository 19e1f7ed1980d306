import { useMutation } from '@tanstack/react-query';
import { FileCode2, PlugZap, Plus, Trash2 } from 'lucide-react';
import type { Agent } from '../../shared/agent/agent.ts';
import type { AgentEntry, CallInput } from '../../shared/api/contract.ts';
import { toolFileServer, toolFilesOf } from '../../shared/tool-files/servers.ts';
import {
  languageOf,
  shortestForm,
  type ToolFile,
  type ToolFileSettings,
} from '../../shared/tool-files/settings.ts';
import { isSame } from '../agents/merge-changes.ts';
import { PairsField } from '../agents/pairs-field.tsx';
import { TEXT_VALUES } from '../agents/pairs.ts';
import { ServerTools } from '../agents/server-tools.tsx';
import { call } from '../data/client.ts';
import { Button, IconButton } from '../ui/button.tsx';
import { Callout } from '../ui/display.tsx';
import { FieldError, Input, TextField } from '../ui/fields.tsx';
import { useList } from './use-list.ts';
import './tool-files.css';

interface CardProps {
  name: string;
  file: ToolFileSettings;
  entry: AgentEntry | undefined;
  showErrors: boolean;
  onChange: (file: ToolFileSettings) => void;
  onRemove: () => void;
}

function ToolFileCard({ name, file, entry, showErrors, onChange, onRemove }: CardProps) {
  const language = languageOf(file.path);
  const server = toolFileServer(file);
  const check = useMutation({
    mutationFn: (input: CallInput<'servers.check'>) => call('servers.check', input),
  });
  const result = isSame(check.variables?.server, server) ? check : undefined;
  const isSaved = isSame(toolFilesOf(entry?.agent ?? {}).get(name), file);
  const isInvalid = showErrors && !language;
  return (
    <fieldset className="server-card tool-file-card stack" aria-label={`Tool file ${name}`}>
      <header className="row">
        <FileCode2 className="faint" aria-hidden />
        <Input
          mono
          aria-label="Path"
          aria-invalid={isInvalid}
          placeholder="tools.py or tools.ts, from the agent file's folder"
          value={file.path}
          onChange={(path) => onChange({ ...file, path })}
          onBlur={() =>
            file.path !== file.path.trim() && onChange({ ...file, path: file.path.trim() })
          }
        />
        <Button
          icon={PlugZap}
          disabled={!language}
          busy={result?.isPending}
          title="Runs the file and lists its tools"
          onClick={() => check.mutate({ name, server, agentPath: entry?.path })}
        >
          {result?.isPending ? 'Checking…' : 'Check'}
        </Button>
        <IconButton icon={Trash2} label="Remove this tool file" onClick={onRemove} />
      </header>
      {isInvalid && <FieldError>Name a Python, TypeScript or JavaScript file.</FieldError>}
      {language === 'python' && (
        <TextField
          mono
          label="Python"
          placeholder=".venv/bin/python"
          hint="If empty, the nearest virtual environment, or else Python on the PATH."
          value={file.python ?? ''}
          onChange={(python) => onChange({ ...file, python: python || undefined })}
        />
      )}
      <PairsField
        secret
        label="Environment"
        noun="variable"
        hint="The file gets none of your keys unless they are named here."
        example={['SEARCH_API_KEY', '${SEARCH_API_KEY}']}
        values={TEXT_VALUES}
        value={file.env}
        onChange={(env) => onChange({ ...file, env })}
      />
      <div className="server-result stack" aria-live="polite">
        {result?.error && <Callout tone="failure">{result.error.message}</Callout>}
        {result?.data && (
          <ServerTools
            found={result.data}
            server={name}
            agentPath={isSaved ? entry?.path : undefined}
          />
        )}
      </div>
    </fieldset>
  );
}

interface ToolFileListProps {
  agent: Agent;
  entry: AgentEntry | undefined;
  showErrors: boolean;
  onChange: (files?: ToolFile[]) => void;
}

export function ToolFileList({ agent, onChange, ...common }: ToolFileListProps) {
  const list = useList(agent.toolFiles ?? [], onChange);
  return (
    <>
      {[...toolFilesOf(agent)].map(([name, file], index) => (
        <ToolFileCard
          key={list.keyOf(index)}
          {...{ name, file, ...common }}
          onChange={(changed) => list.change(index, shortestForm(changed))}
          onRemove={() => list.remove(index)}
        />
      ))}
      <div className="row">
        <Button icon={Plus} onClick={() => list.add('')}>
          Add a tool file
        </Button>
      </div>
    </>
  );
}
