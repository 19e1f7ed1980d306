import { useVirtualizer } from '@tanstack/react-virtual';
import { ListTree, SearchX } from 'lucide-react';
import { useRef, useState } from 'react';
import type { FindingQuery } from '../../shared/api/contract.ts';
import { FindingFilter, isFiltering } from '../findings/finding-filter.tsx';
import { TagFilter, useTagFilter } from '../remarks/tag-filter.tsx';
import { EmptyState, Pending } from '../ui/display.tsx';
import { SidebarSearch } from '../ui/sidebar-search.tsx';
import { useSettled } from '../ui/use-settled.ts';
import { openListing, TraceRow } from './trace-row.tsx';
import { useListedAt, useListStart, type Listed, type TraceQuery } from './use-trace-pages.ts';
import './trace-list.css';

const ROW_HEIGHT_PX = 51;
const DEEPEST_INDENT = 3;

interface RowsProps {
  query: TraceQuery;
  first: readonly Listed[];
  count: number;
}

function Rows({ query, first, count }: RowsProps) {
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT_PX,
    overscan: 10,
  });
  const rows = virtualizer.getVirtualItems();
  const listed = useListedAt(
    query,
    first,
    rows.map(({ index }) => index),
  );

  return (
    <div className="sidebar-list" ref={scroller}>
      <ul
        aria-label="Traces"
        aria-busy={listed.includes(undefined)}
        style={{ height: virtualizer.getTotalSize() }}
      >
        {rows.map(({ index, start }, at) => {
          const row = listed[at];
          return (
            row && (
              <li
                key={row.trace.id}
                // A row that a new trace has moved is measured again, for its new place.
                ref={(element) => virtualizer.measureElement(element)}
                className="trace-item"
                aria-posinset={index + 1}
                aria-setsize={count}
                data-index={index}
                data-depth={Math.min(row.depth, DEEPEST_INDENT)}
                style={{ transform: `translateY(${start}px)` }}
              >
                <TraceRow trace={row.trace} />
              </li>
            )
          );
        })}
      </ul>
    </div>
  );
}

interface ResultsProps {
  query: TraceQuery;
  filtered: boolean;
  list: ReturnType<typeof useListStart>;
}

function Results({ query, filtered, list: { first, count, error } }: ResultsProps) {
  if (!first) return <Pending error={error} />;
  if (count > 0)
    return <Rows key={JSON.stringify(query)} query={query} first={first} count={count} />;
  return query.search || filtered ? (
    <EmptyState icon={SearchX} title="No trace matches">
      {filtered
        ? 'Only traces with the chosen finding or tag are listed.'
        : 'Search looks in titles, notes, tags, messages, arguments and results.'}
    </EmptyState>
  ) : (
    <EmptyState icon={ListTree} title="No traces yet">
      Each run is recorded here. You can also drop a trace file on this window.
    </EmptyState>
  );
}

export function TraceList() {
  const [text, setText] = useState('');
  const search = useSettled(text.trim());
  const [filter, setFilter] = useState<FindingQuery>({});
  const { tag } = useTagFilter();
  const query = { ...filter, tag, search: search || undefined };
  const list = useListStart(query);

  function openFirst() {
    // Until the results catch up with the text, the first row belongs to an earlier search.
    const isCurrent = search === text.trim() && !list.isPlaceholderData;
    if (isCurrent && list.first?.[0]) openListing(list.first[0].trace);
  }

  return (
    <>
      <SidebarSearch label="Search traces" value={text} onChange={setText} onEnter={openFirst} />
      <div className="trace-filters">
        <FindingFilter value={filter} onChange={setFilter} />
        <TagFilter />
      </div>
      <Results query={query} filtered={isFiltering(filter) || tag !== undefined} list={list} />
    </>
  );
}
