import { useVirtualizer } from '@tanstack/react-virtual';
import { ListTree, SearchX } from 'lucide-react';
import { useEffect, useMemo, useRef, useState } from 'react';
import type { FindingQuery } from '../../shared/api/contract.ts';
import type { TraceListing } from '../../shared/trace/summary.ts';
import { underParents } from '../debug/family.ts';
import { FindingFilter, isFiltering } from '../findings/finding-filter.tsx';
import { TagFilter, useTagFilter } from '../remarks/tag-filter.tsx';
import { EmptyState, LoadFailed, Loading } from '../ui/display.tsx';
import { SidebarSearch } from '../ui/sidebar-search.tsx';
import { useSettled } from '../ui/use-settled.ts';
import { openListing, TraceRow } from './trace-row.tsx';
import { useTraceList } from './use-trace-list.ts';
import './trace-list.css';

const ROW_HEIGHT_PX = 53;
const DEEPEST_INDENT = 3;

interface RowsProps {
  traces: TraceListing[];
  /** Sets forks under their parents. Search results keep their own order. */
  nested: boolean;
  onEnd: (() => unknown) | null;
}

function Rows({ traces, nested, onEnd }: RowsProps) {
  const listed = useMemo(
    () => (nested ? underParents(traces) : traces.map((trace) => ({ trace, depth: 0 }))),
    [traces, nested],
  );
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: traces.length,
    getScrollElement: () => scroller.current,
    getItemKey: (index) => listed[index]?.trace.id ?? index,
    estimateSize: () => ROW_HEIGHT_PX,
    overscan: 10,
  });
  const rows = virtualizer.getVirtualItems();
  const atEnd = rows.at(-1)?.index === traces.length - 1;
  useEffect(() => {
    if (atEnd) onEnd?.();
  }, [atEnd, onEnd]);

  return (
    <div className="sidebar-list" ref={scroller}>
      <ul aria-label="Traces" style={{ height: virtualizer.getTotalSize() }}>
        {rows.map(({ key, index, start }) => {
          const { trace, depth = 0 } = listed[index] ?? {};
          return (
            <li
              key={key}
              ref={virtualizer.measureElement}
              className="trace-item"
              data-index={index}
              data-depth={Math.min(depth, DEEPEST_INDENT)}
              style={{ transform: `translateY(${start}px)` }}
            >
              {trace && <TraceRow trace={trace} />}
            </li>
          );
        })}
      </ul>
    </div>
  );
}

interface ResultsProps {
  search: string;
  filtered: boolean;
  list: ReturnType<typeof useTraceList>;
}

function Results({ search, filtered, list }: ResultsProps) {
  if (!list.data) return list.error ? <LoadFailed error={list.error} /> : <Loading />;
  if (list.data.length > 0) {
    const canLoadMore = list.hasNextPage && !list.isFetching && !list.error;
    return (
      <Rows
        key={search}
        traces={list.data}
        nested={!search}
        onEnd={canLoadMore ? list.fetchNextPage : null}
      />
    );
  }
  return search || filtered ? (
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
  const list = useTraceList(search, { ...filter, tag });

  function openFirst() {
    // Until the results catch up with the text, the first row belongs to an earlier search.
    const isCurrent = search === text.trim() && !list.isPlaceholderData;
    if (isCurrent && list.data?.[0]) openListing(list.data[0]);
  }

  return (
    <>
      <SidebarSearch label="Search traces" value={text} onChange={setText} onEnter={openFirst} />
      <div className="trace-filters">
        <FindingFilter value={filter} onChange={setFilter} />
        <TagFilter />
      </div>
      <Results search={search} filtered={isFiltering(filter) || tag !== undefined} list={list} />
    </>
  );
}
