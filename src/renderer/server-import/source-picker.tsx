import { useQuery } from '@tanstack/react-query';
import { ChevronRight, FileJson, FolderOpen } from 'lucide-react';
import { useRef, useState } from 'react';
import { MAX_CONFIG_BYTES, type ConfigSource } from '../../shared/api/server-import-calls.ts';
import { plural } from '../../shared/text.ts';
import { base64Of } from '../data/base64-of.ts';
import { call } from '../data/client.ts';
import { useAction } from '../data/use-action.ts';
import { Button } from '../ui/button.tsx';
import { Badge, Callout } from '../ui/display.tsx';
import { Field, TextArea } from '../ui/fields.tsx';

const EXAMPLE = '{ "mcpServers": { "notes": { "command": "node", "args": ["server.js"] } } }';

async function fileSource(file: File): Promise<ConfigSource> {
  if (file.size > MAX_CONFIG_BYTES) {
    throw new Error(`${file.name} is larger than the limit of ${MAX_CONFIG_BYTES / 2 ** 20} MB.`);
  }
  return { fileName: file.name, data: await base64Of(file) };
}

function typedSource(text: string): ConfigSource {
  const path = /^"?((?:~|\/(?![/*])|[A-Za-z]:[/\\])[^\n{"]*)"?$/.exec(text.trim())?.[1];
  return path ? { path } : { text };
}

interface SourcePickerProps {
  agentPath: string | undefined;
  onPick: (source: ConfigSource) => void;
}

function FoundFiles({ agentPath, onPick }: SourcePickerProps) {
  const { data: found, error } = useQuery({
    queryKey: ['server-configs', agentPath],
    queryFn: () => call('serverImport.find', { agentPath }),
    staleTime: 0,
  });
  if (error) return <Callout tone="failure">{error.message}</Callout>;
  if (!found) return <p className="faint">Looking in the usual places…</p>;
  if (found.length === 0)
    return <p className="faint">No config file with a server is in its usual place.</p>;
  return (
    <ul className="found-configs" aria-label="Config files on this machine">
      {found.map(({ client, path, servers }) => (
        <li key={path}>
          <button type="button" className="row" title={path} onClick={() => onPick({ path })}>
            <FileJson className="muted" aria-hidden />
            <b>{client}</b>
            <code className="truncate spacer muted">{path}</code>
            {servers === null ? (
              <Badge tone="warning">Cannot be read</Badge>
            ) : (
              <Badge>{plural(servers, 'server')}</Badge>
            )}
            <ChevronRight className="faint" aria-hidden />
          </button>
        </li>
      ))}
    </ul>
  );
}

export function SourcePicker(props: SourcePickerProps) {
  const chooser = useRef<HTMLInputElement>(null);
  const [text, setText] = useState('');
  const pick = useAction(async (file: File) => props.onPick(await fileSource(file)));
  return (
    <>
      <FoundFiles {...props} />
      <Field label="Or paste a config, or a file's full path">
        {(control) => (
          <TextArea
            {...control}
            mono
            rows={5}
            spellCheck={false}
            placeholder={EXAMPLE}
            value={text}
            onChange={setText}
          />
        )}
      </Field>
      <div className="row">
        <Button disabled={text.trim() === ''} onClick={() => props.onPick(typedSource(text))}>
          Read it
        </Button>
        <Button variant="quiet" icon={FolderOpen} onClick={() => chooser.current?.click()}>
          Choose a file…
        </Button>
      </div>
      <input
        hidden
        type="file"
        ref={chooser}
        onChange={({ target }) => {
          const [file] = target.files ?? [];
          if (file) pick.mutate(file);
          target.value = '';
        }}
      />
    </>
  );
}
