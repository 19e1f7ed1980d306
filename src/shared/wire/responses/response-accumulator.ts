import type { ModelReply } from '../../formats/format.ts';
import { isJsonObject, numberOf, type JsonObject } from '../../json.ts';
import type { OnDelta, ReplyReader } from '../reply-reader.ts';
import { asText, objectOr, objectsIn, stringOr } from '../values.ts';
import { partsOfItem, readResponsesReply } from './read-responses.ts';

const ENDING = /^response\.(completed|incomplete|failed|cancelled)$/;

interface Growth {
  channel: Parameters<OnDelta>[0];
  /** The type of the item, should a server not announce it. */
  item: string;
  field: string;
  /** Set when the field is a list of texts of this type. */
  piece?: string;
}

const GROWTHS = new Map<unknown, Growth>(
  Object.entries<Growth>({
    output_text: { channel: 'text', item: 'message', field: 'content', piece: 'output_text' },
    refusal: { channel: 'text', item: 'message', field: 'content', piece: 'output_text' },
    reasoning_text: {
      channel: 'reasoning',
      item: 'reasoning',
      field: 'content',
      piece: 'reasoning_text',
    },
    reasoning_summary_text: {
      channel: 'reasoning',
      item: 'reasoning',
      field: 'summary',
      piece: 'summary_text',
    },
    function_call_arguments: { channel: 'call', item: 'function_call', field: 'arguments' },
    mcp_call_arguments: { channel: 'call', item: 'mcp_call', field: 'arguments' },
    custom_tool_call_input: { channel: 'call', item: 'custom_tool_call', field: 'input' },
  }).map(([name, growth]) => [`response.${name}.delta`, growth]),
);

interface Slot {
  index: unknown;
  item: JsonObject;
  isDone: boolean;
}

/** An item is announced, grows by deltas, and is then sent whole. The whole one counts. */
export class ResponseAccumulator implements ReplyReader {
  readonly words = { reply: 'a Responses API reply', ending: 'response.completed event' };
  readonly #onDelta: OnDelta;
  readonly #slots: Slot[] = [];
  #response: JsonObject = {};
  #hasShownCall = false;
  hasReply = false;
  isFinished = false;

  constructor(onDelta: OnDelta) {
    this.#onDelta = (channel, text) => text && onDelta(channel, text);
  }

  get responseId(): string | null {
    return stringOr(this.#response.id) || null;
  }

  get finishReason(): string | null {
    return this.isFinished ? stringOr(this.#response.status, 'completed') : null;
  }

  get hasContent(): boolean {
    return this.#slots.some(({ item }) => partsOfItem(item).length > 0);
  }

  add(payload: JsonObject): void {
    const [type, growth] = [stringOr(payload.type), GROWTHS.get(payload.type)];
    if (!type.startsWith('response.')) {
      if (Array.isArray(payload.output)) this.#end(payload);
    } else if (growth) {
      this.#grow(payload, growth);
    } else if (isJsonObject(payload.item)) {
      this.#place(payload, payload.item, type.endsWith('.done'));
    } else if (ENDING.test(type)) {
      this.#end({ status: ENDING.exec(type)?.[1], ...objectOr(payload.response) });
    } else if (isJsonObject(payload.response)) {
      this.#response = { id: payload.response.id };
    }
  }

  #end(response: JsonObject): void {
    this.#response = { ...this.#response, ...response };
    this.hasReply = this.isFinished = true;
  }

  #find(id: unknown, index: unknown): Slot | undefined {
    return (
      this.#slots.findLast((slot) => id && slot.item.id === id && slot.index === index) ??
      this.#slots.findLast((slot) => id && slot.item.id === id && !slot.isDone) ??
      this.#slots.findLast((slot) => slot.index === index && !slot.isDone)
    );
  }

  #open(index: unknown, item: JsonObject, isDone: boolean): Slot {
    const slot = { index, item, isDone };
    this.#slots.push(slot);
    const call = partsOfItem(item).find((part) => part.type === 'call');
    if (call) this.#onDelta('call', `${this.#hasShownCall ? '\n' : ''}${call.name} `);
    this.#hasShownCall ||= call !== undefined;
    return slot;
  }

  #place({ output_index: index }: JsonObject, item: JsonObject, isDone: boolean): void {
    const known = isDone ? this.#find(item.id, index) : undefined;
    if (known) Object.assign(known, { item, isDone });
    else this.#open(index, item, isDone);
  }

  #grow(event: JsonObject, { channel, item: type, field, piece }: Growth): void {
    const { item_id: id, output_index: index } = event;
    const { item } = this.#find(id, index) ?? this.#open(index, { type, id }, false);
    const delta = asText(event.delta);
    this.#onDelta(channel, delta);
    if (piece === undefined) {
      item[field] = stringOr(item[field]) + delta;
      return;
    }
    const pieces = objectsIn(item[field]);
    const at = Math.min(numberOf(event.summary_index ?? event.content_index) || 0, pieces.length);
    pieces[at] = { type: piece, text: stringOr(pieces[at]?.text) + delta };
    item[field] = pieces;
  }

  finish(broken: string | null): ModelReply {
    const last = objectsIn(this.#response.output);
    // Only `output_item.done` is sure to hold the encrypted reasoning.
    const isWhole = this.#slots.every(({ isDone }) => isDone) && this.#slots.length >= last.length;
    const output = isWhole || last.length === 0 ? this.#slots.map(({ item }) => item) : last;
    const reply = readResponsesReply({ ...this.#response, output });
    return { ...reply, cutOff: broken ?? reply.cutOff };
  }
}
