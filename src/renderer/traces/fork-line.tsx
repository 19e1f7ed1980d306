import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { GitFork } from 'lucide-react';
import type { TraceSummary } from '../../shared/trace/summary.ts';
import { call } from '../data/client.ts';
import { useForks } from '../data/trace-queries.ts';
import { forkGist } from './fork-gist.ts';

const STEPS_READ = 20;

interface ForkLineProps {
  id: string;
  lastSeq: number;
  fork: NonNullable<TraceSummary['fork']>;
}

/** Siblings share a title, so each shows the number that the parent's graph gives it. */
export function ForkLine({ id, lastSeq, fork }: ForkLineProps) {
  const index = useForks(fork.parent).data?.findIndex((each) => each.id === id) ?? -1;
  const { data: gist } = useQuery({
    // It follows the list, since a push about the trace may be of its deletion.
    queryKey: ['fork-gist', id, lastSeq],
    placeholderData: keepPreviousData,
    queryFn: () => call('traces.steps', { id, afterSeq: fork.lastSeq, limit: STEPS_READ }),
    select: forkGist,
  });
  const words = [index < 0 ? 'Fork' : `Fork ${index + 1}`, gist].filter(Boolean).join(' · ');
  return (
    <span className="sidebar-row-details row">
      <GitFork aria-hidden />
      <span className="truncate muted" title={words}>
        {words}
      </span>
    </span>
  );
}
