import { useQuery, useQueryClient } from '@tanstack/react-query';
import { useState, type KeyboardEvent } from 'react';
import { call } from '../data/client.ts';
import { useAction } from '../data/use-action.ts';
import { Field, Input, TextField } from '../ui/fields.tsx';
import { Button } from '../ui/button.tsx';
import { isVariableName, keyNameFor } from './model-settings.ts';

const SOURCES = {
  environment: { tone: 'success', text: "Found in Loopscope's environment." },
  memory: { tone: 'success', text: 'Held in memory until Loopscope stops.' },
  missing: { tone: 'warning', text: 'Not set. Export it before you start Loopscope, or paste it.' },
};

function KeyStatus({ name }: { name: string }) {
  const { data: source } = useQuery({
    queryKey: ['keys', name],
    queryFn: () => call('keys.status', { name }),
    placeholderData: (previous) => previous,
    staleTime: 0,
  });
  return (
    source && (
      <span className="key-status" data-tone={SOURCES[source].tone}>
        {SOURCES[source].text}
      </span>
    )
  );
}

interface KeyFieldsProps {
  baseUrl: string | undefined;
  /** The variable's name. The key itself goes to the core and is kept nowhere in the page. */
  name: string | undefined;
  error: string | undefined;
  onChange: (name: string | undefined) => void;
}

export function KeyFields({ baseUrl, name, error, onChange }: KeyFieldsProps) {
  const client = useQueryClient();
  const [pasted, setPasted] = useState('');
  const usableName = name && isVariableName(name) ? name : undefined;
  const keep = useAction(async () => {
    const keptAs = usableName ?? keyNameFor(baseUrl);
    if (keptAs !== name) onChange(keptAs);
    await call('keys.remember', { name: keptAs, value: pasted });
    setPasted('');
    await client.invalidateQueries({ queryKey: ['keys'] });
  });
  const ready = pasted.trim() !== '' && !keep.isPending;
  function keepOnEnter(event: KeyboardEvent) {
    if (event.key !== 'Enter') return;
    event.preventDefault();
    if (ready) keep.mutate();
  }
  return (
    <div className="field-columns">
      <TextField
        mono
        label="Key variable"
        placeholder="None"
        hint={usableName ? <KeyStatus name={usableName} /> : 'Local servers usually need no key.'}
        error={error}
        value={name ?? ''}
        onChange={(typed) => onChange(typed.trim() || undefined)}
      />
      <Field label="Paste a key" hint="Kept in memory only, never in a file or a trace.">
        {(control) => (
          <div className="row">
            <Input
              {...control}
              mono
              type="password"
              value={pasted}
              onChange={setPasted}
              onKeyDown={keepOnEnter}
              onBlur={() => ready && keep.mutate()}
            />
            <Button disabled={!ready} onClick={() => keep.mutate()}>
              Use key
            </Button>
          </div>
        )}
      </Field>
    </div>
  );
}
