import { useState } from 'react';
import { CopyButton } from '../ui/button.tsx';
import { Segmented } from '../ui/tabs.tsx';

export function Snippet({ label, text }: { label: string; text: string }) {
  return (
    <figure className="snippet" aria-label={label}>
      <pre>{text}</pre>
      <CopyButton text={text} label={`Copy: ${label}`} />
    </figure>
  );
}

/** The same set-up in several forms, each under its name. */
export function Snippets({ label, forms }: { label: string; forms: Record<string, string> }) {
  const names = Object.keys(forms);
  const [chosen, setChosen] = useState('');
  const name = names.includes(chosen) ? chosen : (names[0] ?? '');
  const choices = names.map((value) => ({ value, label: value }));
  return (
    <>
      <div className="snippet-forms">
        <Segmented label={`Form of ${label}`} choices={choices} value={name} onChange={setChosen} />
      </div>
      <Snippet label={label} text={forms[name] ?? ''} />
    </>
  );
}

export function variableForms(variables: Record<string, string>): Record<string, string> {
  const lines = (write: (name: string, value: string) => string) =>
    Object.entries(variables)
      .map(([name, value]) => write(name, value))
      .join('\n');
  return {
    Shell: lines((name, value) => `export ${name}=${value}`),
    PowerShell: lines((name, value) => `$env:${name} = "${value}"`),
  };
}
