import { formatBytes } from '../../shared/text.ts';
import { Wrench } from 'lucide-react';
import { useState } from 'react';
import type { ToolCallListing } from '../../shared/catalogue/entries.ts';
import { TextButton } from '../content/fold.tsx';
import { fullTime, shortTime } from '../traces/when.ts';
import { Badge, EmptyState, Pending } from '../ui/display.tsx';
import { StatusIcon } from '../ui/step-icons.tsx';
import { Segmented } from '../ui/tabs.tsx';
import { useToolCalls, useVersions } from './catalogue-queries.ts';
import { numbered } from './comparison.ts';
import { formatCallTime } from './figures.ts';
import type { ToolRow } from './tool-rows.ts';
import { showStep } from './use-tools.ts';

const FILTERS = [
  { value: 'all', label: 'All' },
  { value: 'failed', label: 'Failed' },
] as const;

function CallRow({ call, version }: { call: ToolCallListing; version: string | undefined }) {
  const { summary, title, byHand, resultBytes, at } = call;
  const when = { startedAt: null, addedAt: at };
  return (
    <tr>
      <td>
        <button type="button" className="tools-table-link" onClick={() => showStep(call)}>
          <span className="row">
            <StatusIcon status={summary.status} />
            <b className="mono truncate">{summary.label}</b>
          </span>
          <span className="faint truncate">{summary.outcome ?? 'No result'}</span>
        </button>
      </td>
      <td data-column="trace" className="truncate">
        {byHand ? <Badge>By hand</Badge> : title}
      </td>
      <td data-figure data-column="detail">
        {version}
      </td>
      <td data-figure>{formatCallTime(summary)}</td>
      <td data-figure data-column="detail">
        {resultBytes !== null && formatBytes(resultBytes)}
      </td>
      <td data-figure data-column="when" className="faint" title={fullTime(when)}>
        {shortTime(when)}
      </td>
    </tr>
  );
}

export function CallsTab({ row }: { row: ToolRow }) {
  const [filter, setFilter] = useState<'all' | 'failed'>('all');
  const { data: calls, error, hasNextPage, fetchNextPage } = useToolCalls(row, filter === 'failed');
  const labels = new Map(numbered(useVersions(row).data ?? []).map(({ id, label }) => [id, label]));
  if (row.calls === 0) {
    return (
      <EmptyState icon={Wrench} title="No calls yet">
        Each call of this tool, by a model or by hand, is listed here and opens in its trace.
      </EmptyState>
    );
  }
  return (
    <div className="tool-calls stack">
      <div className="row">
        <Segmented label="Calls to show" choices={FILTERS} value={filter} onChange={setFilter} />
      </div>
      {!calls && <Pending error={error} />}
      {calls?.length === 0 && <p className="absent">No call has failed.</p>}
      {calls && calls.length > 0 && (
        <table className="tools-table" aria-label="Calls">
          <thead>
            <tr>
              <th scope="col">Call</th>
              <th scope="col" data-column="trace">
                Trace
              </th>
              <th scope="col" data-figure data-column="detail">
                Version
              </th>
              <th scope="col" data-figure>
                Took
              </th>
              <th scope="col" data-figure data-column="detail">
                Result
              </th>
              <th scope="col" data-figure data-column="when">
                When
              </th>
            </tr>
          </thead>
          <tbody>
            {calls.map((call) => (
              <CallRow
                key={`${call.traceId} ${call.step}`}
                call={call}
                version={labels.get(call.version)}
              />
            ))}
          </tbody>
        </table>
      )}
      {hasNextPage && (
        <TextButton onClick={() => void fetchNextPage()}>Show older calls</TextButton>
      )}
    </div>
  );
}
