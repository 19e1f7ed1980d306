import { keepPreviousData, useInfiniteQuery } from '@tanstack/react-query';
import type { TraceListing } from '../../shared/trace/summary.ts';
import { call } from '../data/client.ts';

const PAGE_SIZE = 100;

/** A trace that arrives between two pages pushes a row from one into the next. */
function withoutRepeats({ pages }: { pages: TraceListing[][] }): TraceListing[] {
  return [...new Map(pages.flat().map((trace) => [trace.id, trace])).values()];
}

export function useTraceList(search = '') {
  return useInfiniteQuery({
    queryKey: ['traces', 'list', search],
    queryFn: ({ pageParam: offset }) =>
      call('traces.list', { search: search || undefined, limit: PAGE_SIZE, offset }),
    initialPageParam: 0,
    getNextPageParam: (page, pages) => (page.length < PAGE_SIZE ? null : pages.length * PAGE_SIZE),
    select: withoutRepeats,
    placeholderData: keepPreviousData,
  });
}
