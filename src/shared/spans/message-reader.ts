import { isJsonObject, type JsonObject } from '../json.ts';
import type { Usage } from '../trace/event.ts';
import { messageSchema, type Message, type Part } from '../trace/message.ts';
import type { OfferedTool } from '../trace/tool.ts';
import { readTools } from '../wire/read-tools.ts';
import { readUsage } from '../wire/usage.ts';
import { readMessages, readReply, type WireApi } from '../wire/wire.ts';
import { partsOrText } from './conventions/gen-ai-events.ts';
import { bareMessage, readMessage } from './read-message.ts';
import type { ModelFacts } from './span.ts';
import { asText, objectOr } from '../wire/values.ts';
import { decoded, listAt, objectsAt, textAt } from './values.ts';

/** What is remembered is let go past this many characters, so that a large file fits in memory. */
const MAX_REMEMBERED_LENGTH = 8_000_000;

type Request = Pick<ModelFacts, 'tools' | 'model'> & { context: Message[] };
type Response = Pick<ModelFacts, 'message' | 'finishReason' | 'usage' | 'tools'> & {
  system?: Message | undefined;
};

const nonEmpty = <Item>(items: Item[]) => (items.length > 0 ? items : undefined);

/** Langfuse's LangChain handler lists the offered tools among the messages. */
function definitionIn(message: unknown): unknown {
  const { role, content, tool_call_id: callId } = objectOr(message);
  const { function: definition, input_schema: schema } = objectOr(content);
  return role === 'tool' && !callId && (definition ?? schema) ? content : undefined;
}

/** Takes the spellings of Gemini, Bedrock, Pydantic AI and the AI SDK too. */
function toolsIn(given: unknown): OfferedTool[] {
  const entry = objectOr(decoded(given));
  const declared = entry.function_declarations ?? entry.functionDeclarations;
  if (Array.isArray(declared)) return declared.flatMap(toolsIn);
  const tool = objectOr(entry.toolSpec ?? entry);
  const schema = objectOr(decoded(tool.inputSchema ?? tool.parameters_json_schema));
  const parameters = schema.jsonSchema ?? schema.json ?? schema;
  const { name, description } = tool;
  const isForeign = Object.keys(schema).length > 0;
  return readTools(isForeign ? { name, description, parameters } : tool).filter((one) => one.name);
}

function apiOfReply(body: JsonObject): WireApi | undefined {
  if (body.object === 'response' && Array.isArray(body.output)) return 'responses';
  return body.type === 'message' && 'stop_reason' in body ? 'anthropic' : undefined;
}

const isResponsesItem = (item: unknown) =>
  isJsonObject(item) &&
  typeof item.type === 'string' &&
  /(?<!^tool)_call(_output)?$/.test(item.type);

/** A reply's reasoning, its text and each of its calls may be listed one by one. */
function joinReplies(messages: readonly Message[]): Message[] {
  const joined: Message[] = [];
  for (const message of messages) {
    const last = joined.at(-1);
    const goesOn =
      last?.role === 'assistant' &&
      message.role === 'assistant' &&
      (message.parts[0]?.type === 'call' || last.parts.every(({ type }) => type === 'reasoning'));
    if (goesOn) joined[joined.length - 1] = { ...last, parts: [...last.parts, ...message.parts] };
    else joined.push(message);
  }
  return joined;
}

/** OpenLLMetry records a Responses call by its item's id, which is not the one that is answered. */
function withAnsweredIds(messages: readonly Message[]): Message[] {
  const isItemCall = (part: Part) => part.type === 'call' && part.callId.startsWith('fc_');
  return messages.map((message, index) => {
    if (!message.parts.some(isItemCall)) return message;
    const calls = message.parts.filter(isItemCall);
    const ids = messages
      .slice(index + 1, index + 1 + calls.length)
      .flatMap(({ parts }) => parts.flatMap((part) => (part.type === 'result' ? part.callId : [])));
    if (ids.length !== calls.length || ids.some((id) => id.startsWith('fc_'))) return message;
    const mend = (part: Part) => (isItemCall(part) ? { ...part, callId: ids.shift() ?? '' } : part);
    return { ...message, parts: message.parts.map(mend) };
  });
}

function usageIn(...holders: JsonObject[]): Usage | undefined {
  for (const holder of holders) {
    const usage = objectOr(holder.usage ?? holder.usage_metadata ?? holder.token_usage);
    const gemini = {
      prompt_tokens: usage.prompt_token_count,
      completion_tokens: usage.candidates_token_count,
    };
    const counts = readUsage(usage) ?? readUsage(gemini);
    if (counts) return counts;
  }
  return undefined;
}

/** Reads requests and replies. Equal messages and tools come back as the same object. */
export class MessageReader {
  readonly #messages = new Map<string, Message | undefined>();
  readonly #tools = new Map<string, OfferedTool[]>();
  /** Saves writing out an item that is the very object of an earlier call. */
  readonly #keys = new WeakMap<object, { role: string; key: string }>();
  #remembered = 0;

  #once<Value>(known: Map<string, Value>, key: string, read: () => Value): Value {
    const found = known.get(key);
    if (found !== undefined || known.has(key)) return found as Value;
    this.#remembered += key.length;
    if (this.#remembered > MAX_REMEMBERED_LENGTH) {
      this.#messages.clear();
      this.#tools.clear();
      this.#remembered = 0;
    }
    const value = read();
    known.set(key, value);
    return value;
  }

  #keyOf(item: unknown, role: string): string {
    const known = isJsonObject(item) ? this.#keys.get(item) : undefined;
    if (known?.role === role) return known.key;
    const key = role + JSON.stringify(item);
    if (isJsonObject(item)) this.#keys.set(item, { role, key });
    return key;
  }

  #list(items: readonly unknown[], usualRole: Message['role']): Message[] {
    if (items.some(isResponsesItem)) {
      const same = (message: Message) =>
        this.#once(this.#messages, JSON.stringify(message), () => messageSchema.parse(message));
      return readMessages('responses', items).flatMap((message) => same(message) ?? []);
    }
    const read = (item: unknown) =>
      this.#once(this.#messages, this.#keyOf(item, usualRole), () => {
        const message = readMessage(item, usualRole);
        // With its keys in the order of an event's, it is stored as the same content.
        return message && messageSchema.parse(message);
      });
    return withAnsweredIds(joinReplies(items.map(read).filter((one) => one !== undefined)));
  }

  system(given: unknown): Message | undefined {
    if (!given) return undefined;
    const content = objectOr(given).parts ?? partsOrText(given);
    const [message] = this.#list([{ role: 'system', content }], 'system');
    return message?.parts.length ? message : undefined;
  }

  tools(given: unknown): OfferedTool[] | undefined {
    const read = (item: unknown) => this.#once(this.#tools, asText(item), () => toolsIn(item));
    return nonEmpty(listAt(decoded(given)).flatMap(read));
  }

  /** A list of messages, one message, a prompt, or a request's body. */
  request(given: unknown): Request | undefined {
    const value = decoded(given);
    const body = objectOr(value);
    const listed = body.messages ?? body.contents ?? body.input ?? body.prompts ?? body.prompt;
    const all = [decoded(listed) ?? ('role' in body || !isJsonObject(value) ? value : [])].flat();
    // LangChain's input is a batch of conversations.
    const isBatch = Array.isArray(all[0]) && typeof all[0][0] !== 'string';
    const items = isBatch ? listAt(all[0]) : all;
    const messages = this.#list(
      items.filter((item) => !definitionIn(item)),
      'user',
    );
    if (messages.length === 0) return undefined;
    const config = objectOr(body.config);
    const instructions = body.system ?? body.instructions ?? config.system_instruction;
    const system = this.system(instructions);
    return {
      context: system ? [system, ...messages] : messages,
      tools: this.tools(
        body.tools ??
          body.functions ??
          config.tools ??
          items.flatMap((item) => definitionIn(item) ?? []),
      ),
      model: textAt(body.model),
    };
  }

  /** The same for a reply. Of several choices, the first is read. */
  response(given: unknown): Response | undefined {
    const value = decoded(given);
    const body = objectOr(value);
    const api = apiOfReply(body);
    if (api) {
      const { message, finishReason, usage } = readReply(api, body);
      const echoed = { tools: this.tools(body.tools), system: this.system(body.instructions) };
      return {
        message,
        finishReason: finishReason ?? undefined,
        usage: usage ?? undefined,
        ...echoed,
      };
    }
    const choices = listAt(body.choices ?? body.candidates ?? body.generations).flat();
    const choice = objectOr(choices[0] ?? body);
    const inner =
      isJsonObject(choice.content) && 'parts' in choice.content ? choice.content : undefined;
    const written = choice.message ?? inner ?? body.output ?? body.messages ?? choice.text ?? value;
    const items = [written].flat();
    const read = this.#list(items, 'assistant');
    // Structured output is JSON, but no message.
    const isUnread = read.length === 0 && Object.keys(body).length > 0 && choices.length === 0;
    const [message] = isUnread ? this.#list([asText(given)], 'assistant') : read;
    if (!message) return undefined;
    const first = bareMessage(objectsAt(items)[0] ?? {});
    const holders = [
      choice,
      first,
      objectOr(choice.generation_info),
      objectOr(first.response_metadata),
    ];
    const reasons = holders.map((holder) => textAt(holder.finish_reason ?? holder.stop_reason));
    return {
      message: message.role === 'assistant' ? message : { ...message, role: 'assistant' },
      finishReason: reasons.find(Boolean),
      usage: usageIn(body, first, objectOr(body.llm_output)),
    };
  }
}
