import type { JsonObject } from '../../../shared/json.ts';
import { objectsAt, textAt } from '../../../shared/spans/values.ts';
import { objectOr } from '../../../shared/wire/values.ts';
import { readMessages, readReply } from '../../../shared/wire/wire.ts';
import { type Dialect } from '../conversation/dialect.ts';
import { timeOf } from './times.ts';

const ITEM_TYPE =
  /^(?:reasoning|item_reference|mcp_\w+|(?:function|custom_tool|(?:web|file|tool)_search|computer|(?:local_)?shell|apply_patch|code_interpreter|image_generation)_call(?:_output|_result)?)$/;
const PART_TYPE = /^(?:input|output)_(?:text|image)$/;

const isItem = (item: JsonObject) => ITEM_TYPE.test(textAt(item.type) ?? '');
const hasOwnParts = ({ content }: JsonObject) =>
  objectsAt(content).some(({ type }) => PART_TYPE.test(textAt(type) ?? ''));
const isResponse = (body: JsonObject) =>
  objectsAt(body.output).some((item) => isItem(item) || item.role === 'assistant');

/** The Agents SDK for JavaScript keeps a run's history under names of its own. */
function asSent(item: JsonObject): JsonObject {
  if (!('callId' in item)) return item;
  const sent = { ...item, call_id: item.callId };
  if (item.type !== 'function_call_result') return sent;
  const { type, text } = objectOr(item.output);
  return { ...sent, type: 'function_call_output', output: type === 'text' ? text : item.output };
}

export const openaiResponses: Dialect = {
  name: 'OpenAI Responses',
  api: 'responses',
  isMessage: isItem,
  claims: (items, holder) =>
    !items.some((item) => item.tool_calls || item.function_call || item.role === 'tool') &&
    (items.some((item) => isItem(item) || hasOwnParts(item)) ||
      isResponse(holder) ||
      ('input' in holder && 'model' in holder && !('messages' in holder))),
  turns: (items) => readMessages('responses', items.map(asSent)).map((message) => ({ message })),
  reply(body) {
    if (!isResponse(body)) return null;
    const { message, finishReason, cutOff, usage } = readReply('responses', body);
    const times = { startedAt: timeOf(body.created_at), at: timeOf(body.completed_at) };
    return { message, facts: { ...times, finishReason, cutOff, usage } };
  },
};
