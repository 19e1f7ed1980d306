import type { MODEL_CALLS } from '../../../shared/api/model-calls.ts';
import { resolveAgent } from '../../agent/resolve-agent.ts';
import { probeModel } from '../../models/check/probe-model.ts';
import { listModels } from '../../models/list-models.ts';
import { refuseMasked, type HandlersOf, type Services } from '../services.ts';

export function modelHandlers({ variables, onClose }: Services): HandlersOf<typeof MODEL_CALLS> {
  const closing = new AbortController();
  onClose(async () => closing.abort());
  return {
    async 'models.list'(model) {
      const { agent, apiKey, secrets } = resolveAgent({ model }, variables);
      return listModels({ ...agent.model, apiKey }).catch(refuseMasked(secrets));
    },
    'models.probe': async ({ format, ...agent }) =>
      probeModel(resolveAgent(agent, variables), format, closing.signal).catch(refuseMasked([])),
  };
}
