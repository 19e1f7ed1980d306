import { jsonOrNothing, type JsonObject } from '../json.ts';
import { onceEach } from '../once-each.ts';
import type { EventDraft } from '../trace/event.ts';
import { objectOr } from '../wire/values.ts';
import type { LogEntry } from './server-details.ts';

export function logFieldsOf(
  event: EventDraft<'mcp.frame' | 'server.log'>,
  trace: string | undefined,
): Omit<LogEntry, 'seq' | 'at'> {
  const place = trace === undefined || event.step === null ? null : { trace, step: event.step };
  return event.type === 'mcp.frame'
    ? { channel: event.direction, text: event.body, place }
    : { channel: event.stream, text: event.text, place };
}

/** A request with its reply, or a frame that stands alone. */
export interface Exchange {
  first: LogEntry;
  reply: LogEntry | null;
  method: string;
  id: string | null;
  /** The tool, prompt or resource that it is about. */
  subject: string;
  outcome: 'ok' | 'error' | 'input' | 'cancelled' | 'unanswered' | 'notification';
}

/** Kept, since a live log is paired anew whenever it grows. */
const messagesOf = onceEach(({ text }: LogEntry) => [jsonOrNothing(text)].flat().map(objectOr));

function outcomeOf({ result, error }: JsonObject): Exchange['outcome'] {
  if (result === undefined || error || objectOr(result).isError === true) return 'error';
  return objectOr(result).resultType === 'input_required' ? 'input' : 'ok';
}

function exchangeOf(first: LogEntry, message: JsonObject): Exchange {
  const id = message.id === undefined ? null : JSON.stringify(message.id);
  if (typeof message.method !== 'string') {
    const method = id === null ? 'not JSON-RPC' : 'reply to no request';
    return { first, reply: null, method, id, subject: '', outcome: outcomeOf(message) };
  }
  const params = objectOr(message.params);
  const subject = [params.name, params.uri, params.message, params.data].find(
    (value) => typeof value === 'string',
  );
  const outcome = id === null ? 'notification' : 'unanswered';
  return { first, reply: null, method: message.method, id, subject: subject ?? '', outcome };
}

/** Each side numbers its own requests, and starts again on every connection. */
export function pairFrames(entries: readonly LogEntry[]): Exchange[] {
  const exchanges: Exchange[] = [];
  const open = { sent: new Map<string, Exchange>(), received: new Map<string, Exchange>() };
  for (const entry of entries) {
    if (entry.channel !== 'sent' && entry.channel !== 'received') continue;
    const own = open[entry.channel];
    const other = open[entry.channel === 'sent' ? 'received' : 'sent'];
    for (const message of messagesOf(entry)) {
      const id = JSON.stringify(message.id);
      const request = 'method' in message ? undefined : other.get(id);
      if (request) {
        other.delete(id);
        Object.assign(request, { reply: entry, outcome: outcomeOf(message) });
        continue;
      }
      const exchange = exchangeOf(entry, message);
      exchanges.push(exchange);
      if (exchange.outcome === 'unanswered') own.set(id, exchange);
      const cancelled =
        message.method === 'notifications/cancelled' &&
        own.get(JSON.stringify(objectOr(message.params).requestId));
      if (cancelled) cancelled.outcome = 'cancelled';
    }
  }
  return exchanges;
}
