import type { EXPERIMENT_CALLS } from '../../../shared/api/experiment-calls.ts';
import type { Plan } from '../../../shared/experiment/plan.ts';
import { questionAt } from '../../../shared/experiment/question.ts';
import type { Slot } from '../../../shared/experiment/record.ts';
import { freezeCall } from '../../experiments/freeze-call.ts';
import { withLentTools } from '../../experiments/freeze-captured.ts';
import { Sampler, settingsToSend } from '../../experiments/sampler.ts';
import { requestText } from '../../models/create-model.ts';
import type { HandlersOf, Services } from '../services.ts';

function bodyOf(plan: Plan, slot: Slot): string {
  const { request, model } = questionAt(plan, slot);
  return requestText(request, settingsToSend(plan, model));
}

export function experimentHandlers(services: Services): HandlersOf<typeof EXPERIMENT_CALLS> {
  const { store, variables, experiments } = services;
  return {
    'experiments.freeze': async ({ traceId, step, toolsFrom }) =>
      withLentTools(await freezeCall(store, traceId, step), toolsFrom, variables),
    'experiments.start': async (plan) =>
      (await experiments.start(new Sampler(plan, variables))).experiment,
    'experiments.list': (query) => store.listExperiments(query),
    'experiments.plan': ({ id }) => store.experimentPlan(id),
    'experiments.progress': async ({ id, after }) => ({
      ...(await store.experimentProgress(id, after)),
      ...experiments.stateOf(id),
    }),
    async 'experiments.sample'({ id, ...slot }) {
      const [reply, plan] = await Promise.all([
        store.sampleReply(id, slot),
        store.experimentPlan(id),
      ]);
      return { reply, requestBody: plan ? bodyOf(plan, slot) : '' };
    },
    'experiments.cancel': ({ id }) => experiments.cancel(id),
  };
}
