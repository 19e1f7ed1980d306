import { compareRuns } from '../../shared/compare/compare-runs.ts';
import type { Both, Figures, TraceDiff } from '../../shared/compare/comparison.ts';
import { COMPARED_EVENT_TYPES } from '../../shared/compare/read-run.ts';
import type { UserPrices } from '../prices/price-file.ts';
import { traceCost } from '../prices/trace-cost.ts';
import type { Store } from '../store/store.ts';

async function figuresOf(store: Store, id: string, prices: UserPrices): Promise<Figures> {
  const [trace, steps] = await Promise.all([store.get(id), store.steps(id)]);
  const { title, status, modelCalls, toolCalls, tokensEstimated } = trace;
  const usages = steps.flatMap(({ usage }) => usage ?? []);
  const sum = (field: 'inputTokens' | 'outputTokens') =>
    usages.length === 0 ? null : usages.reduce((total, usage) => total + usage[field], 0);
  return {
    id,
    title,
    status,
    modelCalls,
    toolCalls,
    inputTokens: sum('inputTokens'),
    outputTokens: sum('outputTokens'),
    tokensEstimated,
    durationMs: trace.startedAt === null ? null : Math.round(trace.durationMs),
    cost: (await traceCost(store, id, steps, prices)).total,
  };
}

export async function compareTraces(store: Store, ids: Both<string>) {
  const read = (id: string) => store.events(id, { types: COMPARED_EVENT_TYPES });
  return compareRuns(await read(ids.before), await read(ids.after));
}

/** The comparison, with each run's time, tokens and cost beside it. */
export async function diffTraces(
  store: Store,
  ids: Both<string>,
  prices: UserPrices,
): Promise<TraceDiff> {
  return {
    ...(await compareTraces(store, ids)),
    before: await figuresOf(store, ids.before, prices),
    after: await figuresOf(store, ids.after, prices),
  };
}
