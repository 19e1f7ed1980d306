import type { CaptureWriter } from '../../../shared/capture/capture-writer.ts';
import { isJsonObject, jsonOrNothing, type JsonObject } from '../../../shared/json.ts';
import { textAt } from '../../../shared/spans/values.ts';
import { objectOr } from '../../../shared/wire/values.ts';
import { spokenMessage } from '../../../shared/wire/content.ts';
import { readTools } from '../../../shared/wire/read-tools.ts';
import { describeRest } from '../describe-rest.ts';
import type { ForeignTrace, GroupedFormat, RecordFormat } from '../format.ts';
import { parseExactly } from '../reading/exact-json.ts';
import type { Dialect, Turn } from './dialect.ts';
import { noteGrade } from './task-grade.ts';

/** Where a record has several lists of messages, these are the conversation. */
const USUAL_KEYS = ['messages', 'history', 'traj', 'input', 'contents', 'prompt'];
/** Training sets keep the replies to learn apart from the messages that lead to them. */
const COMPLETION_KEYS = ['completion', 'preferred_output', 'chosen'];
const SYSTEM_KEYS = ['system', 'instructions', 'system_prompt', 'systemInstruction'];
const TOOL_KEYS = ['tools', 'functions'];
const PARAMETER =
  /^(?:temperature|top_[pk]|max_(?:\w+_)?tokens|seed|stop(?:_sequences)?|tool_choice|parallel_tool_calls|reasoning(?:_effort)?|thinking|response_format|(?:frequency|presence)_penalty)$/;

interface Conversation {
  dialect: Dialect;
  items: JsonObject[];
  holder: JsonObject;
  /** The holder's fields that were read as messages. */
  keys: string[];
}

/** Data sets often keep a list as JSON in a string. */
function listIn(value: unknown): JsonObject[] {
  if (Array.isArray(value)) return value.filter(isJsonObject);
  if (typeof value !== 'string' || !/^\s*\[\s*\{/.test(value)) return [];
  return listIn(jsonOrNothing(value, parseExactly));
}

const replyIn = ({ dialect, holder }: Conversation) =>
  dialect.reply?.(holder) ?? dialect.reply?.(objectOr(holder.response)) ?? null;

export const isMessageIn = (dialects: readonly Dialect[], item: JsonObject): boolean =>
  dialects.some((dialect) => dialect.isMessage(item));

const completionKeyOf = (holder: JsonObject) =>
  COMPLETION_KEYS.find((key) => listIn(holder[key])[0]?.role === 'assistant');

/** A request under `input` and its reply beside it are one conversation. */
function joined(dialects: readonly Dialect[], record: JsonObject): JsonObject {
  const { input, output, ...rest } = record;
  if (!isJsonObject(input)) return record;
  if (dialects.some((dialect) => dialect.reply?.(objectOr(output)))) {
    return { ...rest, ...input, response: output };
  }
  return completionKeyOf(record) ? { ...rest, ...input } : record;
}

export function findConversation(
  dialects: readonly Dialect[],
  record: JsonObject,
): Conversation | null {
  const holder = joined(dialects, record);
  const isList = (key: string) => {
    const items = listIn(holder[key]);
    return items.filter((item) => isMessageIn(dialects, item)).length * 2 > items.length;
  };
  const others = Object.keys(holder).filter((key) => key !== 'output');
  const key = [...USUAL_KEYS, ...others].find(isList);
  const prompt = holder.model && textAt(holder.input);
  const asked = key ? listIn(holder[key]) : prompt ? [{ role: 'user', content: prompt }] : [];
  const completion = completionKeyOf(holder);
  const added = completion && completion !== key ? [completion] : [];
  const items = [...asked, ...added.flatMap((each) => listIn(holder[each]))];
  const dialect = dialects.find((each) => each.claims(items, holder));
  const found = dialect && { dialect, items, holder, keys: [key ?? 'input', ...added] };
  return found && (items.length > 0 || replyIn(found)) ? found : null;
}

/** What the model was given, in a request's body or in anything like one. */
export function requestOf({ dialect, items, holder }: Conversation) {
  const given = SYSTEM_KEYS.map((key) => holder[key]).find(Boolean);
  const system = given
    ? [{ message: spokenMessage('system', objectOr(given).parts ?? given) }]
    : [];
  const params = Object.fromEntries(
    Object.entries(holder).filter(([key, value]) => PARAMETER.test(key) && value !== null),
  );
  const model = textAt(holder.model ?? holder.model_name);
  const turns = dialect.turns(items);
  return {
    turns: turns[0]?.message.role === 'system' ? turns : [...system, ...turns],
    tools: dialect.tools?.(holder) ?? TOOL_KEYS.flatMap((key) => readTools(listIn(holder[key]))),
    model,
    endpoint: model && dialect.api ? { api: dialect.api, params } : undefined,
  };
}

function write(conversation: Conversation, writer: CaptureWriter): void {
  const { turns: given, ...call } = requestOf(conversation);
  const reply = replyIn(conversation);
  const turns: Turn[] = reply ? [...given, reply] : given;
  const isAnswered = turns.some(({ message }) => message.role === 'assistant');
  // A request that has no reply yet is still a decision to try an edit on.
  const steps =
    !isAnswered && (call.model || call.tools.length > 0)
      ? [writer.beginModelCall({ ...call, context: turns.map(({ message }) => message) })]
      : turns.map(({ message, facts }) => writer.message(message, { ...call, ...facts }));
  const read = [...conversation.keys, ...SYSTEM_KEYS, ...TOOL_KEYS, 'model', 'choices', 'output'];
  describeRest(writer, steps.find(Boolean), conversation.holder, read);
  const replies = turns.flatMap(({ message }, index) => {
    const step = steps[index];
    return step && message.role === 'assistant' ? [{ step, message }] : [];
  });
  noteGrade(writer, conversation.holder, replies);
}

function traceOf(conversation: Conversation): ForeignTrace {
  return {
    title: textAt(conversation.holder.title),
    origin: conversation.dialect.name,
    write: (writer) => write(conversation, writer),
  };
}

export const traceOfMessages = (dialect: Dialect, items: JsonObject[]): ForeignTrace =>
  traceOf({ dialect, items, holder: {}, keys: [] });

/** An object with a list of messages under any key, or a response's body. */
export function conversationFormat(dialect: Dialect, all: readonly Dialect[]): RecordFormat {
  return {
    name: dialect.name,
    recognises: (record) => findConversation(all, record)?.dialect === dialect,
    read(record) {
      const found = findConversation(all, record);
      if (!found) throw new Error('it holds no list of messages');
      return traceOf(found);
    },
  };
}

/** Messages that stand alone: the items of an array, or one a line. */
export function bareMessagesFormat(all: readonly Dialect[]): GroupedFormat<JsonObject> {
  return {
    name: 'bare lists of messages',
    recognises: (record) => isMessageIn(all, record),
    split: (record, { list }) => [[String(list), record]],
    assemble(items) {
      const dialect = all.find((each) => each.claims(items, {}));
      return dialect ? traceOfMessages(dialect, items) : null;
    },
  };
}
