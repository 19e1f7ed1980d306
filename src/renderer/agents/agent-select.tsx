import type { ComponentProps } from 'react';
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

/** Two agents of one name are told apart by as much of their paths as it takes. */
export function agentLabel({ name, path }: UsableAgent, all: readonly UsableAgent[]): string {
  const namesakes = all.filter((other) => other.name === name && other.path !== path);
  if (namesakes.length === 0) return name;
  const file = path.split(/[/\\]/).at(-1) ?? path;
  return `${name} (${namesakes.some((other) => other.path.endsWith(file)) ? path : file})`;
}

/** Chooses among the agents whose files can be read. Named "Agent" unless a `Field` labels it. */
export function AgentSelect({ value, onChange, ...select }: AgentSelectProps) {
  const agents = useAgents().data?.filter(isUsable) ?? [];
  const choices = agents.map((entry) => ({ value: entry.path, label: agentLabel(entry, agents) }));
  const chosen = agents.find(({ path }) => path === value);
  function choose(picked: string) {
    const entry = agents.find(({ path }) => path === picked);
    if (entry) onChange(picked, entry);
  }
  return (
    <Select
      aria-label={select.id === undefined ? 'Agent' : undefined}
      {...select}
      choices={chosen ? choices : [{ value: '', label: 'Choose an agent' }, ...choices]}
      value={chosen?.path ?? ''}
      onChange={choose}
    />
  );
}
