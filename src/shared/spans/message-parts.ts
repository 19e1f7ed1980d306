import { isJsonObject, stringOf, type JsonObject } from '../json.ts';
import type { Part } from '../trace/message.ts';
import { contentOf as readBlocks } from '../wire/content.ts';
import { contentOf } from './tool-values.ts';
import { asText, objectOr } from '../wire/values.ts';
import { textAt } from './values.ts';

// Spans hold messages in the dialect of whichever library was traced, and often in a mix of them.

const TEXT = /^((input|output)_text|text|refusal)$/;
const REASONING = /^(reasoning|thinking)$/;
const CALL = /^((server_|mcp_)?tool[-_]?(call|use)|function_?call|custom_tool_call)$/i;
const RESULT = /(tool[-_]?result|call_(response|output)|function_?response)$/i;
/** Gemini and Bedrock name a part by its only field. */
const NAMING_FIELD = /^(function_?(call|response)|tool(Use|Result)|inline_?data)$/i;

export function callOf(call: JsonObject): Part {
  const inner = { ...call, ...objectOr(call.function) };
  return {
    type: 'call',
    callId: textAt(call.call_id ?? call.toolCallId ?? call.toolUseId ?? call.id) ?? '',
    name: textAt(inner.name ?? inner.toolName) ?? '',
    argumentsText: asText(inner.arguments ?? inner.args ?? inner.input ?? ''),
  };
}

export function resultPartOf(result: JsonObject): Part {
  const { tool_call_id, tool_use_id, call_id, toolCallId, toolUseId, id, status } = result;
  const given = result.response ?? result.result ?? result.output ?? result.content;
  // The AI SDK says what kind of value a result is.
  const typed = 'toolCallId' in result && 'value' in objectOr(given) ? objectOr(given) : undefined;
  const isFlagged = (result.is_error ?? result.isError) === true || status === 'error';
  return {
    type: 'result',
    callId: textAt(tool_call_id ?? tool_use_id ?? call_id ?? toolCallId ?? toolUseId ?? id) ?? '',
    content: contentOf(typed ? typed.value : given),
    isError: isFlagged || stringOf(typed?.type).startsWith('error'),
  };
}

/** The GenAI conventions and the AI SDK have names of their own for an image's bytes. */
function asProviderBlock(part: JsonObject): JsonObject {
  const mimeType = textAt(part.mime_type ?? part.mimeType ?? part.mediaType);
  const data = textAt(part.content ?? part.image ?? part.data);
  if (data?.startsWith('data:image/')) return { type: 'image', image_url: data };
  const isInline = mimeType?.startsWith('image/') && data && !/^https?:/.test(data);
  return isInline ? { type: 'image', mimeType, data } : part;
}

function textPart(type: 'text' | 'reasoning', text: unknown): Part[] {
  const words = Array.isArray(text)
    ? text.map((item) => asText(objectOr(item).text ?? item))
    : [text];
  const joined = words.map((item) => asText(item ?? '')).join('\n');
  return joined === '' ? [] : [{ type, text: joined }];
}

export function partsOf(given: unknown): Part[] {
  if (Array.isArray(given)) return given.flatMap(partsOf);
  if (!isJsonObject(given)) return textPart('text', given);
  const named = Object.keys(given).find(
    (key) => NAMING_FIELD.test(key) && isJsonObject(given[key]),
  );
  const part = named ? objectOr(given[named]) : given;
  const type = named ?? textAt(given.type) ?? ('text' in given ? 'text' : '');
  const text = part.text ?? part.content ?? part.thinking ?? part.reasoning ?? part.refusal;
  if (REASONING.test(type) || part.thought === true)
    return textPart('reasoning', text ?? part.summary);
  if (TEXT.test(type)) return textPart('text', text);
  if (CALL.test(type)) return [callOf(part)];
  if (RESULT.test(type)) return [resultPartOf(part)];
  return readBlocks(asProviderBlock(part));
}

/** Some lists hold calls, results and reasoning beside the messages. */
export function roleOfLoosePart(item: JsonObject): 'assistant' | 'tool' | undefined {
  const type = textAt(item.type) ?? '';
  if (RESULT.test(type)) return 'tool';
  return CALL.test(type) || REASONING.test(type) ? 'assistant' : undefined;
}
