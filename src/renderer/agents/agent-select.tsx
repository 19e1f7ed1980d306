import type { ComponentProps } from 'react';
import { distinctName } from '../../shared/namesakes.ts';
import { Select } from '../ui/fields.tsx';
import { isUsable, useAgents, type UsableAgent } from './agent-queries.ts';

interface AgentSelectProps extends Omit<
  ComponentProps<'select'>,
  'className' | 'value' | 'onChange'
> {
  /** The agent's path. */
  value: string | null;
  onChange: (path: string, entry: UsableAgent) => void;
}

/** Chooses among the agents whose files can be read. Named "Agent" unless a `Field` labels it. */
export function AgentSelect({ value, onChange, ...select }: AgentSelectProps) {
  const { data, error } = useAgents();
  const agents = data?.filter(isUsable) ?? [];
  const whileMissing = error ? 'The agents could not be listed' : 'Loading…';
  const prompt = agents.length > 0 ? 'Choose an agent' : 'No agents yet';
  const choices = agents.map((entry) => ({
    value: entry.path,
    label: distinctName(entry, agents),
  }));
  const chosen = agents.find(({ path }) => path === value);
  function choose(picked: string) {
    const entry = agents.find(({ path }) => path === picked);
    if (entry) onChange(picked, entry);
  }
  return (
    <Select
      aria-label={select.id === undefined ? 'Agent' : undefined}
      {...select}
      choices={chosen ? choices : [{ value: '', label: data ? prompt : whileMissing }, ...choices]}
      value={chosen?.path ?? ''}
      onChange={choose}
    />
  );
}
