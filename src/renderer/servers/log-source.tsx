import { useQuery, useQueryClient } from '@tanstack/react-query';
import { useMemo, type ComponentType, type ReactNode } from 'react';
import type { LogEntry } from '../../shared/catalogue/server-details.ts';
import { logFieldsOf } from '../../shared/catalogue/server-log.ts';
import { clip } from '../../shared/text.ts';
import type { TraceSummary } from '../../shared/trace/summary.ts';
import { call } from '../data/client.ts';
import { useTraceEvents } from '../data/trace-queries.ts';
import { Pending } from '../ui/display.tsx';
import { Select } from '../ui/fields.tsx';
import { POLLED, type ServerId, type ServerRow } from './server-queries.ts';

const LIVE = 'live';
const TRACES_SEARCHED = 200;
const TITLE_LENGTH = 48;
const TYPES = ['mcp.frame', 'server.log'] as const;

export interface LogViewProps {
  entries: readonly LogEntry[];
  /** The control that chooses where the entries come from. */
  chooser: ReactNode;
}

interface SourceProps extends Pick<LogViewProps, 'chooser'> {
  id: ServerId;
  View: ComponentType<LogViewProps>;
}

function LiveLog({ id, View, chooser }: SourceProps) {
  const client = useQueryClient();
  const queryKey = ['server-log', id];
  const { data, error } = useQuery({
    ...POLLED,
    queryKey,
    structuralSharing: false,
    // A core that was started again numbers its entries anew.
    gcTime: 0,
    async queryFn() {
      const known = client.getQueryData<LogEntry[]>(queryKey) ?? [];
      const afterSeq = known.at(-1)?.seq ?? 0;
      const { firstSeq, entries } = await call('servers.log', { ...id, afterSeq });
      const kept = known.filter(({ seq }) => seq >= firstSeq);
      return entries.length === 0 && kept.length === known.length ? known : [...kept, ...entries];
    },
  });
  return data ? <View entries={data} chooser={chooser} /> : <Pending error={error} />;
}

function RunLog({ id: { server }, View, chooser, trace }: SourceProps & { trace: TraceSummary }) {
  const { data, error } = useTraceEvents(trace, TYPES);
  const entries = useMemo(
    () =>
      data
        ?.filter((event) => event.server === server)
        .map((event) => ({ seq: event.seq, at: event.at, ...logFieldsOf(event, trace.id) })),
    [data, server, trace.id],
  );
  return entries ? <View entries={entries} chooser={chooser} /> : <Pending error={error} />;
}

interface LogSourceProps extends Pick<SourceProps, 'View'> {
  row: ServerRow;
  chosen: string | undefined;
  onChoose: (source: string) => void;
}

/** Feeds a view from this page's own connection, or from one of the agent's recent runs. */
export function LogSource({ row: { id, status }, chosen, onChoose, View }: LogSourceProps) {
  const { data: traces, error } = useQuery({
    queryKey: ['traces', 'recent'],
    queryFn: () => call('traces.list', { limit: TRACES_SEARCHED }),
  });
  if (!traces) return <Pending error={error} />;
  const runs = traces.filter(({ agentPath }) => agentPath === id.agentPath);
  const wanted = chosen ?? (status ? LIVE : runs[0]?.id);
  const trace = runs.find((run) => run.id === wanted);
  const chooser = (
    <Select
      aria-label="Source of the log"
      choices={[
        { value: LIVE, label: 'This connection' },
        ...runs.map((run) => ({ value: run.id, label: `Run: ${clip(run.title, TITLE_LENGTH)}` })),
      ]}
      value={trace?.id ?? LIVE}
      onChange={onChoose}
    />
  );
  const source = { id, View, chooser };
  return trace ? (
    <RunLog {...source} trace={trace} />
  ) : (
    <LiveLog key={status?.startedAt} {...source} />
  );
}
