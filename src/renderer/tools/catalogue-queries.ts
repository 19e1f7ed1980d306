import { useInfiniteQuery, useQuery } from '@tanstack/react-query';
import type { ToolId } from '../../shared/catalogue/entries.ts';
import { changeAgents } from '../agents/agent-queries.ts';
import { call } from '../data/client.ts';
import { queryClient } from '../data/core-source.ts';

const CALLS_PAGE = 50;
/** Under `traces`, so that whatever is recorded refreshes it. */
const KEY = ['traces', 'catalogue'];
/** Agent files change with no push, so each mount reads again. */
const FRESH = { staleTime: 0 };

export function useCatalogue() {
  return useQuery({
    ...FRESH,
    queryKey: [...KEY, 'list'],
    queryFn: () => call('catalogue.list', {}),
  });
}

export function useVersions({ server, name }: ToolId) {
  return useQuery({
    ...FRESH,
    queryKey: [...KEY, 'versions', server, name],
    queryFn: () => call('catalogue.versions', { server, name }),
  });
}

export function useOffers({ server, name }: ToolId) {
  return useQuery({
    queryKey: [...KEY, 'offers', server, name],
    queryFn: () => call('catalogue.offers', { server, name }),
  });
}

export function useToolCalls({ server, name }: ToolId, failedOnly: boolean) {
  return useInfiniteQuery({
    queryKey: [...KEY, 'calls', server, name, failedOnly],
    initialPageParam: 0,
    queryFn: ({ pageParam: offset }) =>
      call('catalogue.calls', { server, name, failedOnly, limit: CALLS_PAGE, offset }),
    getNextPageParam: (page, _pages, offset) =>
      page.length < CALLS_PAGE ? undefined : offset + CALLS_PAGE,
    select: ({ pages }) => pages.flat(),
  });
}

export async function refreshCatalogue(): Promise<void> {
  await changeAgents(queryClient.invalidateQueries({ queryKey: KEY }));
}

/** Resolves once the page shows the change. */
export async function changeCatalogue<Result>(change: Promise<Result>): Promise<Result> {
  const result = await change;
  await refreshCatalogue();
  return result;
}
