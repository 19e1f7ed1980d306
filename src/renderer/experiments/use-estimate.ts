import { useDeferredValue, useMemo } from 'react';
import { estimateOf, type Estimate } from '../../shared/experiment/estimate.ts';
import type { Plan } from '../../shared/experiment/plan.ts';
import { useTokenCounter } from '../data/use-token-counter.ts';

/** Undefined until the vocabulary has loaded. Counting is slow, so keep `plan` memoised. */
export function useEstimate(plan: Plan): Estimate | undefined {
  const countTokens = useTokenCounter();
  const settled = useDeferredValue(plan);
  return useMemo(() => countTokens && estimateOf(settled, countTokens), [settled, countTokens]);
}
