import type { ModelSettings } from '../../shared/agent/agent.ts';
import { sumCosts, type Cost, type TraceCost } from '../../shared/tokens/cost.ts';
import { eventsOfType } from '../../shared/trace/event.ts';
import type { Step } from '../../shared/trace/step.ts';
import { modelCallAt } from '../proxy/route.ts';
import type { Store } from '../store/store.ts';
import type { UserPrices } from './price-file.ts';
import { pricingOf, type Pricing } from './price-list.ts';

/** Settings name a variable as it was written, and only the request says what that held. */
async function withAddress(store: Store, id: string, step: string, model: ModelSettings) {
  if (!model.baseUrl?.includes('${')) return model;
  const events = await store.events(id, { step, types: ['http.request'], limit: 1 });
  const [request] = eventsOfType(events, 'http.request');
  return { ...model, baseUrl: request && (modelCallAt(request.url)?.basePath ?? request.url) };
}

/** By step. Calls to one model at one address share their settings. */
async function capturedModels(store: Store, id: string, firstRunSeq: number | undefined) {
  const events = firstRunSeq === 1 ? [] : await store.events(id, { types: ['model.started'] });
  const distinct = new Map<string, ModelSettings>();
  return new Map(
    eventsOfType(events, 'model.started').map(
      ({ step, model: name, endpoint: { baseUrl } = {} }) => {
        const key = JSON.stringify([name, baseUrl]);
        if (!distinct.has(key)) distinct.set(key, { api: 'chat', name, baseUrl });
        return [step, distinct.get(key)];
      },
    ),
  );
}

/** Each reply is priced by itself, since prices depend on its size, its time and its model. */
export async function traceCost(
  store: Store,
  id: string,
  steps: readonly Step[],
  prices: UserPrices,
): Promise<TraceCost> {
  const starts = eventsOfType(await store.events(id, { types: ['run.started'] }), 'run.started');
  const captured = await capturedModels(store, id, starts[0]?.seq);
  const pricings = new Map<ModelSettings, Pricing>();
  const replies: { step: string; cost: Cost | null }[] = [];
  for (const { id: step, firstSeq, decision, usage, startedAt } of steps) {
    if (decision === null) continue;
    const model = starts.findLast(({ seq }) => seq < firstSeq)?.agent.model ?? captured.get(step);
    if (model && !pricings.has(model))
      pricings.set(model, await pricingOf(await withAddress(store, id, step, model), prices));
    const usd = (model && usage && pricings.get(model)?.charge(usage, startedAt)) ?? null;
    const estimated = usage?.estimated === true;
    replies.push({ step, cost: usd === null ? null : { usd, complete: true, estimated } });
  }
  const models = [...pricings.values()].map(({ model, address, source, note }) => {
    return [`${address} ${model}`, { model, address, source, note }] as const;
  });
  return {
    total: sumCosts(replies.map(({ cost }) => cost)),
    calls: replies.flatMap(({ step, cost }) => (cost ? [{ step, cost }] : [])),
    models: [...new Map(models).values()],
    problem: prices.problem,
  };
}
