import { InputError } from '../errors.ts';
import { isJsonObject, stringOf, type JsonObject } from '../json.ts';
import { TIMES_UNKNOWN, type Span, type SpanLog } from './span.ts';
import { objectOr } from '../wire/values.ts';
import { isLongInteger, listAt, msOfNanos, numberAt, objectsAt, textAt } from './values.ts';

// Reads an export request in OTLP's JSON form, or as protobufjs decodes the binary one.

const MAX_VALUE_DEPTH = 64;
const PARENT_IS_REMOTE = 0x300;
const HEX_OF_BYTE = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, '0'));
const BASE64 = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/';
/** Of 8 or 16 bytes. */
const BASE64_ID = /^(?:[A-Za-z\d+/]{11}=|[A-Za-z\d+/]{22}==)$/;

const snakeNames = new Map<string, string>();

/** Protobuf's own JSON printers can keep the names of the `.proto` file. */
function field(message: JsonObject, name: string): unknown {
  // A decoded message inherits a default for each field that was not sent.
  if (name in message) return Object.hasOwn(message, name) ? message[name] : undefined;
  if (!snakeNames.has(name)) snakeNames.set(name, name.replace(/[A-Z]/g, '_$&').toLowerCase());
  return message[snakeNames.get(name) ?? name];
}

function hexOf(bytes: Iterable<number>): string {
  let hex = '';
  for (const byte of bytes) hex += HEX_OF_BYTE[byte];
  return hex;
}

function bytesOfBase64(text: string): number[] {
  const digits = Array.from(text.replaceAll('=', ''), (digit) => BASE64.indexOf(digit));
  const bits = digits.map((digit) => digit.toString(2).padStart(6, '0')).join('');
  return (bits.match(/.{8}/g) ?? []).map((byte) => Number.parseInt(byte, 2));
}

/** In lower-case hex. Empty for none, which is also written as zeros. */
export function idOf(value: unknown): string {
  const text = value instanceof Uint8Array ? hexOf(value) : (textAt(value) ?? '');
  const id = BASE64_ID.test(text) ? hexOf(bytesOfBase64(text)) : text.toLowerCase();
  return /^(0x)?0*$/.test(id) ? '' : id.replace(/^0x/, '');
}

function valueOf(any: unknown, depth = 0): unknown {
  // Jaeger's tags have plain values.
  if (!isJsonObject(any)) return any ?? null;
  if (typeof any.stringValue === 'string' && any.stringValue !== '') return any.stringValue;
  if (depth > MAX_VALUE_DEPTH) {
    throw new InputError(`An attribute is nested more than ${MAX_VALUE_DEPTH} levels deep.`);
  }
  const plain = field(any, 'stringValue') ?? field(any, 'boolValue') ?? null;
  if (plain !== null) return plain;
  const number = field(any, 'intValue') ?? field(any, 'doubleValue') ?? null;
  if (number !== null) {
    const digits = stringOf(number);
    // What a double would round, or JSON cannot hold, stays text.
    const isExact = !/^-?\d+$/.test(digits) || Number.isSafeInteger(Number(digits));
    return (isExact ? numberAt(digits) : undefined) ?? digits;
  }
  const list = field(any, 'arrayValue');
  if (isJsonObject(list)) return listAt(list.values).map((item) => valueOf(item, depth + 1));
  const pairs = field(any, 'kvlistValue');
  if (isJsonObject(pairs)) return Object.fromEntries(attributesOf(pairs.values, depth + 1));
  if (isLongInteger(any)) return String(any);
  const bytes = field(any, 'bytesValue') ?? null;
  return bytes instanceof Uint8Array ? hexOf(bytes) : bytes;
}

export function attributesOf(pairs: unknown, depth = 0): Map<string, unknown> {
  if (isJsonObject(pairs)) return new Map(Object.entries(pairs));
  const attributes = new Map<string, unknown>();
  for (const { key, value } of objectsAt(pairs))
    attributes.set(stringOf(key), valueOf(value, depth));
  return attributes;
}

/** A span or a log record, not yet read. */
export interface OtlpItem {
  signal: 'Spans' | 'Logs';
  traceId: string;
  item: JsonObject;
  resource: JsonObject;
}

/** Before version 0.15 a scope was an instrumentation library. Tempo calls its resources batches. */
export function* itemsOf(request: JsonObject, signal: OtlpItem['signal']): Generator<OtlpItem> {
  const batches = field(request, `resource${signal}`) ?? (signal === 'Spans' && request.batches);
  for (const batch of objectsAt(batches)) {
    const attributes = Object.fromEntries(attributesOf(objectOr(batch.resource).attributes));
    const scopes = [`scope${signal}`, `instrumentationLibrary${signal}`];
    for (const scoped of scopes.flatMap((name) => objectsAt(field(batch, name)))) {
      const scope = objectOr(scoped.scope ?? field(scoped, 'instrumentationLibrary'));
      const resource = {
        ...attributes,
        ...(textAt(scope.name) && { 'otel.scope.name': scope.name }),
        ...(textAt(scope.version) && { 'otel.scope.version': scope.version }),
      };
      const items =
        signal === 'Spans' ? scoped.spans : (field(scoped, 'logRecords') ?? scoped.logs);
      for (const item of listAt(items).map(objectOr)) {
        yield { signal, traceId: idOf(field(item, 'traceId')), item, resource };
      }
    }
  }
}

export function errorOfStatus(code: unknown, message: unknown): string | null {
  return /^2$|error$/i.test(stringOf(code)) ? (textAt(message) ?? '') : null;
}

export function spanOf({ traceId, item, resource }: OtlpItem): Span {
  const status = objectOr(item.status);
  const attributes = attributesOf(item.attributes);
  const links = objectsAt(item.links).map((link) => ({
    traceId: idOf(field(link, 'traceId')),
    spanId: idOf(field(link, 'spanId')),
    ...Object.fromEntries(attributesOf(link.attributes)),
  }));
  if (links.length > 0) attributes.set('span.links', links);
  const timeOf = (name: string) => (resource[TIMES_UNKNOWN] ? null : msOfNanos(field(item, name)));
  return {
    traceId,
    id: idOf(field(item, 'spanId')),
    parentId: idOf(field(item, 'parentSpanId')) || null,
    hasRemoteParent: ((numberAt(item.flags) ?? 0) & PARENT_IS_REMOTE) === PARENT_IS_REMOTE,
    name: textAt(item.name) ?? '',
    startedAt: timeOf('startTimeUnixNano'),
    endedAt: timeOf('endTimeUnixNano'),
    error: errorOfStatus(status.code, status.message),
    attributes,
    droppedAttributes: numberAt(field(item, 'droppedAttributesCount')) ?? 0,
    events: objectsAt(item.events).map((event) => ({
      name: textAt(event.name) ?? '',
      at: msOfNanos(field(event, 'timeUnixNano')),
      attributes: attributesOf(event.attributes),
    })),
    resource,
  };
}

export function logOf({ traceId, item, resource }: OtlpItem): SpanLog {
  const attributes = attributesOf(item.attributes);
  const severity = textAt(field(item, 'severityText'));
  if (severity) attributes.set('severity', severity);
  return {
    traceId,
    spanId: idOf(field(item, 'spanId')),
    name: textAt(field(item, 'eventName')) ?? textAt(attributes.get('event.name')) ?? '',
    at: msOfNanos(field(item, 'timeUnixNano')) ?? msOfNanos(field(item, 'observedTimeUnixNano')),
    attributes,
    body: valueOf(item.body),
    resource,
  };
}

export function* spansIn(request: JsonObject): Generator<Span> {
  for (const item of itemsOf(request, 'Spans')) yield spanOf(item);
}

export function* logsIn(request: JsonObject): Generator<SpanLog> {
  for (const item of itemsOf(request, 'Logs')) yield logOf(item);
}

export function isOtlpRequest(value: unknown): value is JsonObject {
  if (!isJsonObject(value)) return false;
  const isTempo = objectsAt(value.batches).some((batch) => 'resource' in batch);
  return (
    isTempo || ['resourceSpans', 'resourceLogs'].some((key) => Array.isArray(field(value, key)))
  );
}
