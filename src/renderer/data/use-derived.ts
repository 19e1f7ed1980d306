import { useQuery, type QueryKey } from '@tanstack/react-query';
import { useEffect } from 'react';
import { isOpen } from '../../shared/trace/step.ts';
import type { PaneProps } from '../state/pane.ts';
import type { Loaded } from './trace-queries.ts';

export const DERIVED_KEY = 'derived';
/** A load that reads a large trace must leave the core most of its time. */
const REST_PER_WORK = 3;
const QUICK_LOAD_MS = 500;

/** Changes when a step begins, becomes active, ends or is changed, but not as a reply streams. */
export function revisionOf({ trace, steps }: PaneProps): string {
  const marks = steps.reduce(
    (sum, step) =>
      sum +
      (isOpen(step) ? Number(step.activeAt !== null) + (step.changes?.length ?? 0) : step.lastSeq),
    0,
  );
  return `${trace.status} ${steps.length} ${marks}`;
}

/** What the core works out from a whole trace. It loads again, one load at a time, as that grows. */
export function useDerived<Data>(
  key: QueryKey,
  revision: string,
  load: () => Promise<Data>,
): Loaded<Data> {
  const { data, error, isFetching, refetch } = useQuery({
    queryKey: [DERIVED_KEY, ...key],
    structuralSharing: false,
    async queryFn() {
      const startedMs = performance.now();
      const value = await load();
      const endedMs = performance.now();
      const restMs = REST_PER_WORK * Math.max(0, endedMs - startedMs - QUICK_LOAD_MS);
      return { revision, value, restsUntilMs: endedMs + restMs };
    },
  });
  const isBehind = data !== undefined && data.revision !== revision;
  useEffect(() => {
    if (!isBehind || isFetching || error) return undefined;
    const timer = setTimeout(() => void refetch(), data.restsUntilMs - performance.now());
    return () => clearTimeout(timer);
  }, [isBehind, data, isFetching, error, refetch]);
  return { data: data?.value, error };
}
