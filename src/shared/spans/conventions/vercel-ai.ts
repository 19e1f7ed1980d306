import { jsonOrNothing } from '../../json.ts';
import { asText } from '../../wire/values.ts';
import { decoded, objectsAt, textAt } from '../values.ts';
import { wrappedIn, type Convention, type Source } from './convention.ts';

const REPLY_KEY = /^ai\.(response|result)\.(text|object|reasoning|toolCalls)$/;

const reply: Source = {
  spends: (attributes) => [...attributes.keys()].filter((key) => REPLY_KEY.test(key)),
  read(attributes) {
    const said = (name: string) =>
      attributes.get(`ai.response.${name}`) ?? attributes.get(`ai.result.${name}`);
    const [reasoning, text] = [said('reasoning'), asText(said('text') ?? said('object'))];
    const content = [
      ...(reasoning ? [{ type: 'reasoning', text: reasoning }] : []),
      ...(text ? [{ type: 'text', text }] : []),
      ...objectsAt(decoded(said('toolCalls'))).map((call) => ({ ...call, type: 'tool-call' })),
    ];
    return content.length > 0 ? [{ role: 'assistant', content }] : undefined;
  },
};

/** Every result is written as JSON, while the model is given a string as it is. */
const unquoted = (result: unknown) => textAt(jsonOrNothing(asText(result))) ?? result;

/** The AI SDK's `experimental_telemetry`. From version 7 it uses the GenAI names. */
export const vercelAi: Convention = {
  kindOf(attributes, spanName) {
    const operation = textAt(attributes.get('ai.operationId')) ?? spanName;
    if (operation === 'ai.toolCall') return 'tool';
    if (/^ai\.\w+\.do(Generate|Stream)$/.test(operation)) return 'model';
    // These repeat the reply and the usage of the calls inside them.
    if (/^ai\.(generate|stream)(Text|Object)$/.test(operation)) return 'agent';
    return operation.startsWith('ai.embed') ? 'span' : undefined;
  },
  facts: {
    model: ['ai.model.id'],
    input: ['ai.prompt.messages'],
    output: [reply],
    tools: ['ai.prompt.tools'],
    finishReason: ['ai.response.finishReason', 'ai.finishReason'],
    inputTokens: ['ai.usage.inputTokens', 'ai.usage.promptTokens'],
    outputTokens: ['ai.usage.outputTokens', 'ai.usage.completionTokens'],
    cachedTokens: ['ai.usage.cachedInputTokens'],
    reasoningTokens: ['ai.usage.reasoningTokens'],
    agentName: ['ai.telemetry.functionId'],
    toolName: ['ai.toolCall.name'],
    callId: ['ai.toolCall.id'],
    arguments: ['ai.toolCall.args', 'ai.toolCall.input'],
    result: [wrappedIn('ai.toolCall.result', unquoted), wrappedIn('ai.toolCall.output', unquoted)],
  },
};
