import { keepPreviousData, queryOptions, useQueries, useQuery } from '@tanstack/react-query';
import type { CallInput } from '../../shared/api/contract.ts';
import type { TraceListing } from '../../shared/trace/summary.ts';
import { call } from '../data/client.ts';
import { underParents } from '../debug/family.ts';

const PAGE_SIZE = 100;

export type TraceQuery = CallInput<'traces.count'>;

export interface Listed {
  trace: TraceListing;
  depth: number;
}

/** Forks stand under the parents that are in their page. Search results keep their own order. */
function pageQuery(query: TraceQuery, page: number) {
  return queryOptions({
    queryKey: ['traces', 'page', query, page],
    async queryFn(): Promise<Listed[]> {
      const offset = page * PAGE_SIZE;
      const traces = await call('traces.list', { ...query, limit: PAGE_SIZE, offset });
      return query.search ? traces.map((trace) => ({ trace, depth: 0 })) : underParents(traces);
    },
    // A page that is out of view is not refreshed, and its rows would be out of place.
    gcTime: 0,
  });
}

/** The first page, and how many traces there are in all. */
export function useListStart(query: TraceQuery) {
  const {
    data: first,
    error,
    isPlaceholderData,
  } = useQuery({ ...pageQuery(query, 0), placeholderData: keepPreviousData });
  const isFull = first?.length === PAGE_SIZE;
  const { data: total = 0 } = useQuery({
    queryKey: ['traces', 'count', query],
    queryFn: () => call('traces.count', query),
    enabled: isFull && !isPlaceholderData,
  });
  const count = isFull ? Math.max(total, PAGE_SIZE) : (first?.length ?? 0);
  return { first, count, error, isPlaceholderData };
}

/** The rows at these places. Only their pages are loaded and refreshed, however long the list is. */
export function useListedAt(
  query: TraceQuery,
  first: readonly Listed[],
  indexes: readonly number[],
): (Listed | undefined)[] {
  const pageOf = (index: number) => Math.floor(index / PAGE_SIZE);
  const numbers = [...new Set(indexes.map(pageOf))].filter((page) => page > 0);
  const pages = useQueries({ queries: numbers.map((page) => pageQuery(query, page)) });
  const seen = new Set<string>();
  return indexes.map((index) => {
    const page = index < PAGE_SIZE ? first : pages[numbers.indexOf(pageOf(index))]?.data;
    const row = page?.[index % PAGE_SIZE];
    // A trace that arrives between two pages pushes a row from one into the next.
    if (!row || seen.has(row.trace.id)) return undefined;
    seen.add(row.trace.id);
    return row;
  });
}
