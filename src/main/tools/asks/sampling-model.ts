import { modelLabel, type ModelSettings } from '../../../shared/agent/agent.ts';
import { messageOf } from '../../../shared/errors.ts';
import type { ResolvedAgent } from '../../agent/resolve-agent.ts';
import { askAside, modelOf } from '../../models/create-model.ts';
import { Masker } from '../../secrets/masker.ts';
import type { SamplingModel } from './host.ts';

/** These serve the agent's own turns. With no tools or a low limit, providers refuse some. */
const LOOP_PARAMS = ['tool_choice', 'parallel_tool_calls', 'response_format', 'stop', 'thinking'];
const LIMIT_PARAMS = ['max_completion_tokens', 'max_output_tokens', 'max_tokens'];
const LEAST_OUTPUT_TOKENS = 16;

function paramsFor({ api, params = {} }: ModelSettings, maxTokens: number | null) {
  const kept = Object.fromEntries(
    Object.entries(params).filter(([name]) => !LOOP_PARAMS.includes(name)),
  );
  if (maxTokens === null) return kept;
  const usual = api === 'responses' ? 'max_output_tokens' : 'max_tokens';
  const name = LIMIT_PARAMS.find((each) => each in kept) ?? usual;
  const limit = Math.min(maxTokens, Number(kept[name] ?? maxTokens));
  return {
    ...kept,
    [name]: name === 'max_output_tokens' ? Math.max(limit, LEAST_OUTPUT_TOKENS) : limit,
  };
}

/** `resolve` is called only for a request that the user has allowed, so no key is needed before. */
export function samplingModel(
  settings: ModelSettings,
  resolve: () => ResolvedAgent,
): SamplingModel {
  return {
    name: modelLabel(settings),
    async complete({ messages, maxTokens }, signal) {
      const { agent, apiKey, secrets } = resolve();
      const params = paramsFor(agent.model, maxTokens);
      const model = modelOf({ agent, apiKey }, 'tools', { ...agent.model, params });
      try {
        return await askAside(model, { messages, tools: [] }, signal);
      } catch (cause) {
        throw new Error(new Masker(secrets).text(messageOf(cause)), { cause });
      }
    },
  };
}
