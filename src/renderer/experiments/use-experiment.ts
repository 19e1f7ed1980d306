import { useQuery, useQueryClient } from '@tanstack/react-query';
import { useEffect, useMemo } from 'react';
import type { CallInput, CallOutput } from '../../shared/api/contract.ts';
import type { Plan } from '../../shared/experiment/plan.ts';
import type { Experiment } from '../../shared/experiment/record.ts';
import { resultsOf, type Results } from '../../shared/experiment/results.ts';
import { call } from '../data/client.ts';
import type { Loaded } from '../data/trace-queries.ts';

const PROGRESS_POLL_MS = 200;
/** Commands add results too, and no push tells of them. */
const LIST_POLL_MS = 2000;

type Progress = CallOutput<'experiments.progress'>;

export interface LiveExperiment extends Progress {
  plan: Plan;
  results: Results;
}

/** Newest first. Invalidate `['experiments']` after a change. */
export function useExperimentList(query: CallInput<'experiments.list'>): Loaded<Experiment[]> {
  return useQuery({
    queryKey: ['experiments', query],
    queryFn: () => call('experiments.list', query),
    refetchInterval: LIST_POLL_MS,
  });
}

/** A trial or suite run with the samples so far. Null when there is no such one. */
export function useExperiment(id: string): Loaded<LiveExperiment | null> {
  const client = useQueryClient();
  const plan = useQuery({
    queryKey: ['experiment', id, 'plan'],
    queryFn: () => call('experiments.plan', { id }),
  });
  const queryKey = ['experiment', id, 'progress'];
  const progress = useQuery({
    queryKey,
    enabled: Boolean(plan.data),
    structuralSharing: false,
    async queryFn() {
      const known = client.getQueryData<Progress>(queryKey)?.samples ?? [];
      const fresh = await call('experiments.progress', { id, after: known.length });
      return { ...fresh, samples: fresh.samples.length > 0 ? [...known, ...fresh.samples] : known };
    },
    refetchInterval: ({ state }) => state.data?.experiment.status === 'running' && PROGRESS_POLL_MS,
  });

  const status = progress.data?.experiment.status;
  useEffect(() => {
    if (status) void client.invalidateQueries({ queryKey: ['experiments'] });
  }, [client, status]);

  const samples = progress.data?.samples;
  const results = useMemo(
    () => plan.data && samples && resultsOf(plan.data, samples),
    [plan.data, samples],
  );
  const error = plan.error ?? progress.error;
  if (plan.data === null) return { data: null, error };
  const isLoaded = plan.data && progress.data && results;
  return { data: isLoaded ? { ...progress.data, plan: plan.data, results } : undefined, error };
}
