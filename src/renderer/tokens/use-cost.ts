import { formatCost } from '../../shared/tokens/cost.ts';
import type { TraceSummary } from '../../shared/trace/summary.ts';
import { call } from '../data/client.ts';
import { useDerived } from '../data/use-derived.ts';

export function useCost({ id, modelCalls, tokens, status }: TraceSummary) {
  // Only a model call has a price, and the core reads every step to find them.
  const load = async () => (modelCalls > 0 ? call('traces.cost', { id }) : null);
  return useDerived(['cost', id], `${modelCalls > 0} ${tokens} ${status}`, load).data;
}

/** Null while no call of the trace has a price. */
export function useCostLabel(trace: TraceSummary): string | null {
  const total = useCost(trace)?.total;
  return total ? formatCost(total) : null;
}
