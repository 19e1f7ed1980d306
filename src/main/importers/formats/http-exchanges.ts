import type { CaptureWriter } from '../../../shared/capture/capture-writer.ts';
import { prefixKeys } from '../../../shared/capture/message-keys.ts';
import { isJsonObject, jsonOrNothing, type JsonObject } from '../../../shared/json.ts';
import { numberAt, objectsAt, textAt } from '../../../shared/spans/values.ts';
import { asText, objectOr } from '../../../shared/wire/values.ts';
import type { Message } from '../../../shared/trace/message.ts';
import { serverWords } from '../../models/http/failure.ts';
import { findConversation, requestOf } from '../conversation/conversation-format.ts';
import { DIALECTS } from '../conversation/dialects.ts';
import { streamedReply, streamEvents } from '../conversation/streamed-body.ts';
import type { GroupedFormat } from '../format.ts';
import { parseExactly } from '../reading/exact-json.ts';
import { timeOf } from './times.ts';

const API_PATHS = { chat: '/completions', responses: '/responses', anthropic: '/messages' };

const parsed = (body: unknown) =>
  typeof body === 'string' ? jsonOrNothing(body, parseExactly) : body;

/** A body is given as it is, or inside a record of the request or the response. */
function bodyIn(given: unknown): unknown {
  const { body, postData, content } = objectOr(given);
  return objectOr(body).string ?? body ?? objectOr(postData ?? content).text ?? given;
}

function conversationOf(record: JsonObject) {
  const sent = bodyIn(record.request ?? record.request_body);
  const body = parsed(sent);
  const found = isJsonObject(body) ? findConversation(DIALECTS, body) : null;
  return found && { sent, found };
}

function exchangeOf(record: JsonObject) {
  const { sent, found } = conversationOf(record) ?? {};
  if (!found) throw new Error('its request holds no messages');
  const [request, response] = [objectOr(record.request), objectOr(record.response)];
  const received = bodyIn(record.response_body_text ?? record.response_body ?? record.response);
  // A key can be in the query. Headers are never read.
  const [url = ''] = (textAt(record.url ?? record.url_path ?? request.url) ?? '').split('?');
  const body = parsed(received);
  const events = body === undefined ? streamEvents(asText(received)) : objectsAt(body);
  const dialect =
    DIALECTS.find(({ api }) => api && url.endsWith(API_PATHS[api])) ??
    DIALECTS.find((each) => each.reply?.(objectOr(body))) ??
    found.dialect;
  const statuses = [record.status, record.status_code, response.status, response.status_code];
  const failure = [objectOr(body), ...events].find((each) => each.error);
  return {
    url: url.replace(/\/\/[^/]*@/, '//'),
    sent: asText(sent),
    received: received === undefined || received === null ? null : asText(received),
    status: statuses.map(numberAt).find(Boolean),
    request: requestOf({ ...found, dialect }),
    reply: isJsonObject(body) ? dialect.reply?.(body) : streamedReply(dialect, events),
    failure: failure && asText(failure),
    startedAt: timeOf(record.timestamp ?? record.startedDateTime),
    continues: textAt(found.holder.previous_response_id),
    id: textAt(objectOr(body).id ?? objectOr(events.at(-1)?.response).id),
  };
}

function write(records: readonly JsonObject[], writer: CaptureWriter): void {
  let history: Message[] = [];
  for (const exchange of records.map(exchangeOf)) {
    const { url, sent, received, status, reply, failure } = exchange;
    const { turns, model = reply?.facts?.model, ...call } = exchange.request;
    const own = turns.map(({ message }) => message);
    const opening = own[0]?.role === 'system' ? 1 : 0;
    const context = own.toSpliced(opening, 0, ...(exchange.continues ? history : []));
    const at = exchange.startedAt ?? reply?.facts?.startedAt;
    const step = writer.beginModelCall({ ...call, model, context, at });
    writer.emit({ type: 'http.request', step, attempt: 1, url, headers: {}, body: sent }, at);
    if (received === null) continue;
    if (status) {
      writer.emit({ type: 'http.response', step, attempt: 1, status, headers: {}, body: received });
    }
    if (reply && !failure) writer.endModelCall(step, { ...reply.facts, message: reply.message });
    else {
      const answered = status ? `answered ${status}` : 'answered';
      writer.failModelCall(step, `The server ${answered}: ${serverWords(failure ?? received)}.`);
    }
    history = [...context.slice(opening), ...(reply ? [reply.message] : [])];
  }
}

/** A request with its response. Exchanges that go on from one another are one trace. */
export const httpExchanges: GroupedFormat<JsonObject> = {
  name: 'HTTP exchanges',
  recognises: (record) => conversationOf(record) !== null,
  split(record, { memory }) {
    const { request, reply, continues, id } = exchangeOf(record);
    const context = request.turns.map(({ message }) => message);
    const link = [...prefixKeys(context), continues ?? ''].findLast((each) => memory.has(each));
    const count = String(Number(memory.get('count') ?? 0) + 1);
    const key = memory.get(link ?? '') ?? count;
    memory.delete(link ?? '');
    memory.set('count', count);
    const ending = reply && prefixKeys([...context, reply.message]).at(-1);
    for (const next of [ending, id]) if (next) memory.set(next, key);
    return [[key, record]];
  },
  assemble: (records) => ({ write: (writer) => write(records, writer) }),
};
