import { numberOf, type JsonObject } from '../../../shared/json.ts';
import { MessageReader } from '../../../shared/spans/message-reader.ts';
import { readMessage } from '../../../shared/spans/read-message.ts';
import { objectsAt, textAt } from '../../../shared/spans/values.ts';
import { objectOr } from '../../../shared/wire/values.ts';
import { cutOffBy } from '../../../shared/wire/cut-off.ts';
import { readUsage } from '../../../shared/wire/usage.ts';
import type { Dialect } from '../conversation/dialect.ts';
import { unfoldUiMessage } from '../conversation/ui-messages.ts';

const hasParts = ({ role, parts }: JsonObject) => Boolean(textAt(role)) && Array.isArray(parts);
const hasOwnCalls = ({ content }: JsonObject) =>
  objectsAt(content).some((part) => 'toolCallId' in part || 'toolUse' in part);

function usageOf({ usageMetadata }: JsonObject) {
  const counts = objectOr(usageMetadata);
  const thoughts = numberOf(counts.thoughtsTokenCount ?? 0);
  return readUsage({
    input_tokens: counts.promptTokenCount,
    output_tokens: numberOf(counts.candidatesTokenCount ?? 0) + thoughts,
    input_tokens_details: { cached_tokens: counts.cachedContentTokenCount },
    output_tokens_details: { reasoning_tokens: counts.thoughtsTokenCount },
  });
}

/** Read as chat, their calls would be taken for text. */
export const otherMessages: Dialect = {
  name: 'Gemini/Bedrock/AI SDK messages',
  isMessage: hasParts,
  claims: (items, holder) =>
    items.some((item) => hasParts(item) || hasOwnCalls(item)) || Array.isArray(holder.candidates),
  turns: (items) =>
    items
      .flatMap(unfoldUiMessage)
      .flatMap((item) => readMessage(item, 'user') ?? [])
      .map((message) => ({ message })),
  tools: (holder) =>
    new MessageReader().tools(holder.tools ?? objectOr(holder.toolConfig).tools) ?? [],
  reply(body) {
    const [candidate] = objectsAt(body.candidates);
    const message = candidate?.content ? readMessage(candidate.content, 'assistant') : undefined;
    if (!message) return null;
    const finishReason = textAt(candidate?.finishReason) ?? null;
    const cutOff = cutOffBy(finishReason?.toLowerCase() ?? '', 'finishReason');
    const model = textAt(body.modelVersion);
    return {
      message,
      facts: { ...(model && { model }), finishReason, cutOff, usage: usageOf(body) },
    };
  },
};
