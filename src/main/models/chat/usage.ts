import { isJsonObject } from '../../../shared/json.ts';
import type { Usage } from '../../../shared/trace/event.ts';

function countIn(source: unknown, key: string): number | undefined {
  const count = isJsonObject(source) ? source[key] : undefined;
  return typeof count === 'number' && Number.isFinite(count) && count >= 0 ? count : undefined;
}

export function readUsage(usage: unknown): Usage | null {
  const inputTokens = countIn(usage, 'prompt_tokens') ?? countIn(usage, 'input_tokens');
  const outputTokens = countIn(usage, 'completion_tokens') ?? countIn(usage, 'output_tokens');
  if (!isJsonObject(usage) || inputTokens === undefined || outputTokens === undefined) return null;
  const cachedTokens =
    countIn(usage.prompt_tokens_details, 'cached_tokens') ??
    countIn(usage, 'prompt_cache_hit_tokens');
  const reasoningTokens = countIn(usage.completion_tokens_details, 'reasoning_tokens');
  return {
    inputTokens,
    outputTokens,
    ...(cachedTokens !== undefined && { cachedTokens }),
    ...(reasoningTokens !== undefined && { reasoningTokens }),
    ...(usage.estimated === true && { estimated: true }),
  };
}
