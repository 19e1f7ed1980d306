import { useQuery } from '@tanstack/react-query';
import type { Agent, ServerSettings } from '../../shared/agent/agent.ts';
import type { AgentEntry } from '../../shared/api/contract.ts';
import { call } from '../data/client.ts';
import { queryClient } from '../data/core-source.ts';

const AGENTS_KEY = ['agents'];

export const EXAMPLE_SERVER = { command: 'loopscope', args: ['example-server'] };

export type UsableAgent = AgentEntry & { agent: Agent };

export function isUsable(entry: AgentEntry): entry is UsableAgent {
  return entry.agent !== null;
}

export function isExampleServer({ command, args }: ServerSettings): boolean {
  return command === EXAMPLE_SERVER.command && args?.[0] === EXAMPLE_SERVER.args[0];
}

/** Agent files can change outside the app, so they are read again on each mount and focus. */
export function useAgents() {
  return useQuery({ queryKey: AGENTS_KEY, queryFn: () => call('agents.list', {}), staleTime: 0 });
}

/** Resolves once the list shows the change. */
export async function changeAgents<Result>(change: Promise<Result>): Promise<Result> {
  const result = await change;
  await queryClient.invalidateQueries({ queryKey: AGENTS_KEY });
  return result;
}
