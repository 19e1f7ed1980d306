import { useQuery } from '@tanstack/react-query';
import { isLive, type TraceSummary } from '../../shared/trace/summary.ts';
import { call } from '../data/client.ts';

/** Whether this core is running the trace, and so can stop it. Undefined until that is known. */
export function useRunsHere(trace: TraceSummary): boolean | undefined {
  const live = isLive(trace);
  const { data } = useQuery({
    queryKey: ['traces', 'active', trace.id],
    queryFn: () => call('runs.active', {}),
    enabled: live,
  });
  return live && data?.includes(trace.id);
}
