import { formatCost } from '../../shared/tokens/cost.ts';
import type { TraceSummary } from '../../shared/trace/summary.ts';
import { call } from '../data/client.ts';
import { useDerived } from '../data/use-derived.ts';

export function useCost({ id, tokens, status }: TraceSummary) {
  return useDerived(['cost', id], `${tokens} ${status}`, () => call('traces.cost', { id })).data;
}

/** Null while no call of the trace has a price. */
export function useCostLabel(trace: TraceSummary): string | null {
  const total = useCost(trace)?.total;
  return total ? formatCost(total) : null;
}
