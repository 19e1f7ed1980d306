import { useQuery } from '@tanstack/react-query';
import type { Suggestion } from '../../shared/suggestion/suggestion.ts';
import { call } from '../data/client.ts';
import { queryClient } from '../data/core-source.ts';
import type { Loaded } from '../data/trace-queries.ts';

const POLL_MS = 250;

const keyOf = (suitePath: string) => ['suggestion', suitePath];

/** The suite's latest search, or null when it has none. */
export function useSuggestion(suitePath: string): Loaded<Suggestion | null> {
  return useQuery({
    queryKey: keyOf(suitePath),
    queryFn: () => call('suggestions.get', { suitePath }),
    staleTime: 0,
    refetchInterval: ({ state }) => state.data?.status === 'running' && POLL_MS,
  });
}

/** Resolves once the page shows the change. */
export async function changeSuggestion(suitePath: string, change: Promise<unknown>): Promise<void> {
  await change;
  await queryClient.invalidateQueries({ queryKey: keyOf(suitePath) });
}
