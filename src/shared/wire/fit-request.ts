import type { ModelSettings } from '../agent/agent.ts';
import { fingerprint } from '../findings/fingerprint.ts';
import type { ModelRequest } from '../formats/format.ts';
import { stringOf, type JsonObject } from '../json.ts';
import type { Message, Part } from '../trace/message.ts';
import { isMessageItem } from './responses/read-responses.ts';
import { ITEM_APIS, keptItemsOf, type ItemApi } from './kept-items.ts';
import { without } from './values.ts';

// A provider signs or encrypts its reasoning, and refuses it in a request that it was not made for.
// So each reply is stamped with what it holds for, and the stamp is checked at every request.

type Reader = Pick<ModelSettings, 'api' | 'name' | 'baseUrl'>;

interface Binding {
  /** Whether it holds only after the same system prompt, tools and earlier messages. */
  coversPrefix: boolean;
  /** What can still be sent when it no longer holds. */
  unsigned(items: JsonObject[]): JsonObject[];
}

const BINDINGS: Record<ItemApi, Binding> = {
  anthropic: {
    coversPrefix: true,
    unsigned: (blocks) => blocks.filter(({ type }) => !stringOf(type).endsWith('thinking')),
  },
  responses: {
    coversPrefix: false,
    unsigned(items) {
      const rest = items.filter(({ type }) => type !== 'reasoning');
      // An item's id ties it to its reasoning, and only these two can do without one.
      const canStand = rest.every((item) => isMessageItem(item) || item.type === 'function_call');
      return canStand ? rest.map((item) => without(item, ['id'])) : [];
    },
  },
};

const itemApiOf = ({ api }: Reader) => ITEM_APIS.find((each) => each === api);

/** Lists, since the store may reorder an object's keys. */
function gistOf(part: Part): unknown[] {
  if (part.type === 'call') return [part.callId, part.name, part.argumentsText];
  if (part.type === 'result') return [part.callId, part.isError, part.content.map(gistOf)];
  return [part.type, part.type === 'image' ? part.data : part.text];
}

/** Follows a request message by message, giving the stamp of a reply at that point. */
class Stamp {
  readonly #api: ItemApi;
  readonly #unread: Message[] = [];
  #value: string;

  constructor(api: ItemApi, { name, baseUrl }: Reader, { tools }: ModelRequest) {
    this.#api = api;
    const offered = tools.map((tool) => [tool.name, tool.description, tool.parameters]);
    const prefix = BINDINGS[api].coversPrefix ? JSON.stringify(offered) : '';
    this.#value = fingerprint([name ?? '', baseUrl ?? '', prefix]);
  }

  pass(message: Message): void {
    if (BINDINGS[this.#api].coversPrefix) this.#unread.push(message);
  }

  get value(): string {
    for (const message of this.#unread.splice(0)) {
      const { boundTo } = keptItemsOf(message, this.#api);
      this.#value = fingerprint([this.#value, message.role, boundTo, message.parts.map(gistOf)]);
    }
    return this.#value;
  }
}

/** The words, calls and results of a message, which any model can be given. */
export function plainMessage({ role, parts }: Message): Message {
  return {
    role,
    parts: parts.flatMap((part): Part[] => {
      if (part.type !== 'call') return part.type === 'reasoning' ? [] : [part];
      const { providerFields: _, ...call } = part;
      return [call];
    }),
  };
}

const hasItems = (message: Message) =>
  ITEM_APIS.some((api) => message.providerFields?.[api] !== undefined);

function fitReply(message: Message, api: ItemApi, stamp: Stamp): Message {
  const { items, boundTo } = keptItemsOf(message, api);
  if (boundTo !== '' && boundTo === stamp.value) return message;
  const rest = BINDINGS[api].unsigned(items);
  const plain = plainMessage(message);
  return rest.length > 0 ? { ...plain, providerFields: { [api]: { items: rest } } } : plain;
}

/** The request without the opaque fields that this model would refuse. */
export function fitRequest(request: ModelRequest, model: Reader): ModelRequest {
  const api = itemApiOf(model);
  if (api === undefined) {
    const messages = request.messages.map((each) => (hasItems(each) ? plainMessage(each) : each));
    return { ...request, messages };
  }
  const stamp = new Stamp(api, model, request);
  const messages = request.messages.map((message) => {
    const fitted = message.role === 'assistant' ? fitReply(message, api, stamp) : message;
    stamp.pass(fitted);
    return fitted;
  });
  return { ...request, messages };
}

/** Notes in a reply what its opaque fields hold for. `request` is the fitted one that it answers. */
export function stampReply(reply: Message, request: ModelRequest, model: Reader): Message {
  const api = itemApiOf(model);
  const items = api ? keptItemsOf(reply, api).items : [];
  if (api === undefined || items.length === 0) return reply;
  const stamp = new Stamp(api, model, request);
  for (const message of request.messages) stamp.pass(message);
  return { ...reply, providerFields: { [api]: { items, boundTo: stamp.value } } };
}

export function hasSignedReasoning(message: Message): boolean {
  return ITEM_APIS.some((api) =>
    keptItemsOf(message, api).items.some(({ type }) =>
      /thinking$|^reasoning$/.test(stringOf(type)),
    ),
  );
}
