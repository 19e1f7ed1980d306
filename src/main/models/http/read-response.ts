import { createParser } from 'eventsource-parser';
import type { ModelReply } from '../../../shared/formats/format.ts';
import { isJsonObject, jsonOrNothing, type JsonObject } from '../../../shared/json.ts';
import { AttemptFailure, embeddedFailure, serverWords } from './failure.ts';
import type { ReplyReader } from '../../../shared/wire/reply-reader.ts';
import { objectOr, objectsIn } from '../../../shared/wire/values.ts';

const EVENT_START = /^\s*(?:data|event|id|retry|error)?:/;
const SNIFF_LENGTH = 6;

function errorIn(payload: JsonObject): unknown {
  const own = payload.object === 'error' || payload.type === 'error' ? payload : undefined;
  return (
    payload.error || objectsIn(payload.choices)[0]?.error || objectOr(payload.response).error || own
  );
}

function accept(payload: JsonObject, reply: ReplyReader): void {
  const error = errorIn(payload);
  if (error) throw embeddedFailure(error);
  reply.add(payload);
}

/** Reads server-sent events into a reply. */
class EventReader {
  readonly #reply: ReplyReader;
  readonly #parser = createParser({
    onEvent: ({ event, data }) => this.#read(data, event),
    // llama.cpp has sent its errors in a field of their own.
    onError: ({ field, value }) => field === 'error' && this.#read(value ?? '', field),
  });
  #partialLine = '';
  isDone = false;

  constructor(reply: ReplyReader) {
    this.#reply = reply;
  }

  feed(text: string): void {
    // The parser reports an unknown field only when it is given the whole line.
    const end = Math.max(text.lastIndexOf('\n'), text.lastIndexOf('\r')) + 1;
    if (end > 0) this.#parser.feed(this.#partialLine + text.slice(0, end));
    this.#partialLine = end > 0 ? text.slice(end) : this.#partialLine + text;
  }

  #read(data: string, event: string | undefined): void {
    if (this.isDone) return;
    const payload = jsonOrNothing(data);
    if (event === 'error') throw embeddedFailure(objectOr(payload).error ?? payload ?? data);
    if (isJsonObject(payload)) {
      accept(payload, this.#reply);
    } else if (data.trim() === '[DONE]') {
      this.isDone = true;
    } else if (data.includes('\n')) {
      // Events with no blank line between them arrive as one.
      for (const line of data.split('\n')) this.#read(line, event);
    } else if (/[{}]/.test(data) && !this.#reply.isFinished) {
      // Skipping it could lose a digit from the middle of a call.
      throw new AttemptFailure(
        `sent a stream event that is not whole JSON: ${serverWords(data)}.`,
        true,
      );
    }
  }
}

function readWhole(body: string, reply: ReplyReader): ModelReply {
  const payload = jsonOrNothing(body);
  for (const each of objectsIn(payload)) accept(each, reply);
  if (reply.hasReply) return reply.finish(null);
  if (payload === undefined && /^\s*(?:\{|$)/.test(body)) {
    throw new AttemptFailure(
      `answered 200 with a body that is not whole JSON: ${serverWords(body)}.`,
      true,
    );
  }
  throw new AttemptFailure(
    `answered 200 with ${serverWords(body)}, which is not ${reply.words.reply}. Check the address, which usually ends in /v1, and the API that is chosen.`,
    false,
  );
}

function afterFailure(failure: unknown, reply: ReplyReader): ModelReply {
  if (!(failure instanceof AttemptFailure)) throw failure;
  // Only the usage can follow a finish_reason, so losing the connection then loses nothing.
  if (reply.isFinished) return reply.finish(null);
  if (reply.hasContent) return reply.finish(`The reply was cut off: the server ${failure.message}`);
  throw failure;
}

/** Reads a body by what it is, whatever was asked for and whatever its content type says. */
export async function readResponse(
  body: AsyncIterable<string> | Iterable<string>,
  reply: ReplyReader,
): Promise<ModelReply> {
  let events: EventReader | undefined;
  let pending = '';
  let isSniffed = false;
  try {
    for await (const text of body) {
      // Some servers send blanks to keep the connection open, for as long as they like.
      pending += pending === '' && !isSniffed ? text.trimStart() : text;
      if (!isSniffed && pending.length >= SNIFF_LENGTH) {
        isSniffed = true;
        if (EVENT_START.test(pending)) events = new EventReader(reply);
      }
      if (!events) continue;
      events.feed(pending);
      pending = '';
      if (events.isDone) break;
    }
    if (!events) return readWhole(pending, reply);
    // The last event may lack its blank line.
    events.feed('\n\n');
    if (reply.finishReason === null)
      throw new AttemptFailure(`ended the stream with no ${reply.words.ending}.`, true);
    return reply.finish(null);
  } catch (error) {
    return afterFailure(error, reply);
  }
}
