import type { JsonObject } from '../json.ts';
import type { Usage } from '../trace/event.ts';
import type { Fact } from './conventions/convention.ts';
import { contentOfEvent } from './conventions/gen-ai-events.ts';
import { kindOf, sourcesOf } from './conventions/registry.ts';
import { joinLogs } from './join-logs.ts';
import { maskAttributes, maskEchoes } from './mask-attributes.ts';
import { MessageReader } from './message-reader.ts';
import {
  callsOf,
  type Attributes,
  type LogRecord,
  type ModelFacts,
  type Span,
  type SpanEvent,
  type SpanLog,
  type SpanRecord,
  type ToolFacts,
} from './span.ts';
import { argumentsTextOf, resultOf } from './tool-values.ts';
import { asText, objectOr } from '../wire/values.ts';
import { decoded, numberAt, objectsAt, textAt, withoutUndefined } from './values.ts';

const TOOL_NAME_WRAPPING = /^(execute_tool|running tool:) |\.tool$/g;
const SAMPLING_PARAM =
  /^(temperature|top_[pk]|max_\w*tokens|seed|stop|\w+_penalty|reasoning_effort)$/;

/** One span's attributes, and which of them have been spent. */
class Facts {
  readonly #attributes: Attributes;
  readonly #spent = new Set<Fact>();

  constructor(attributes: Attributes) {
    this.#attributes = attributes;
  }

  /** What `read` makes of the fact's sources, in the order of the conventions. */
  all<Value>(fact: Fact, read: (value: unknown) => Value | undefined, most = Infinity): Value[] {
    const values: Value[] = [];
    for (const source of sourcesOf(fact)) {
      const given = source.read(this.#attributes) ?? undefined;
      const value = given === undefined ? undefined : read(given);
      if (value !== undefined && values.push(value) === most) break;
    }
    return values;
  }

  first<Value>(fact: Fact, read: (value: unknown) => Value | undefined): Value | undefined {
    return this.all(fact, read, 1)[0];
  }

  /** For bulky facts, which are not kept as attributes too. */
  takeAll<Value>(fact: Fact, read: (value: unknown) => Value | undefined, most?: number): Value[] {
    const values = this.all(fact, read, most);
    if (values.length > 0) this.#spent.add(fact);
    return values;
  }

  take<Value>(fact: Fact, read: (value: unknown) => Value | undefined): Value | undefined {
    return this.takeAll(fact, read, 1)[0];
  }

  rest(): (readonly [string, unknown])[] {
    const spent = new Set<string>();
    for (const fact of this.#spent) {
      for (const { spends } of sourcesOf(fact)) {
        for (const key of spends?.(this.#attributes) ?? []) spent.add(key);
      }
    }
    const rest: [string, unknown][] = [];
    this.#attributes.forEach((value, key) => spent.has(key) || rest.push([key, value]));
    return rest;
  }
}

function usageOf(facts: Facts): Usage | undefined {
  const [inputTokens, outputTokens, cachedTokens, reasoningTokens] = (
    ['inputTokens', 'outputTokens', 'cachedTokens', 'reasoningTokens'] as const
  ).map((fact) => facts.first(fact, numberAt));
  if (inputTokens === undefined && outputTokens === undefined) return undefined;
  const counts = { inputTokens: inputTokens ?? 0, outputTokens: outputTokens ?? 0 };
  return withoutUndefined({ ...counts, cachedTokens, reasoningTokens });
}

function samplingParams(value: unknown): JsonObject | undefined {
  const params = Object.entries(objectOr(decoded(value))).filter(
    ([name, setting]) => SAMPLING_PARAM.test(name) && setting !== null,
  );
  return params.length > 0 ? Object.fromEntries(params) : undefined;
}

function toolFacts(facts: Facts): ToolFacts {
  // Where a library records a placeholder, another on the same span may have the result.
  const isFull = (value: unknown) => asText(value) !== '{}';
  const answer =
    facts.take('result', (value) => (isFull(value) ? resultOf(value) : undefined)) ??
    facts.take('result', resultOf);
  return {
    callId: facts.first('callId', textAt) ?? answer?.callId,
    argumentsText: facts.take('arguments', argumentsTextOf),
    result: answer?.result,
  };
}

function errorOf({ error, events = [], attributes }: Span): string | null {
  if (error !== '') return error;
  const thrown = events.findLast(({ name }) => name === 'exception')?.attributes;
  const said = textAt(thrown?.get('exception.message')) ?? textAt(attributes.get('error.type'));
  return said ?? 'The span failed, and gives no reason.';
}

/** Pydantic AI once kept a call's events in an attribute. */
function eventsOf({ events = [], attributes }: Span): SpanEvent[] {
  const listed = objectsAt(decoded(attributes.get('events'))).map((body) => ({
    name: textAt(body['event.name']) ?? '',
    at: null,
    attributes: new Map(),
    body,
  }));
  return [...events, ...listed.filter(contentOfEvent)];
}

const shown = ({ name, at, attributes, body }: SpanEvent) =>
  withoutUndefined({ name, at, body: body ?? undefined, ...Object.fromEntries(attributes) });

/** Reads spans and logs by their conventions. Each distinct message is parsed once. */
export class SpanReader {
  readonly #messages = new MessageReader();
  readonly #resources = new WeakMap<JsonObject, JsonObject>();

  span(span: Span): SpanRecord {
    const facts = new Facts(span.attributes);
    const events = eventsOf(span);
    const declared = kindOf(span);
    const kind = declared === 'unknown' && events.some(contentOfEvent) ? 'model' : declared;
    const told = kind === 'model' ? events.filter(contentOfEvent) : [];
    const { id, parentId, startedAt, endedAt, droppedAttributes = 0 } = span;
    const content = {
      ...(kind === 'model' && this.#modelFacts(facts, droppedAttributes > 0)),
      ...(kind === 'tool' && toolFacts(facts)),
    };
    const name =
      (kind === 'tool' && facts.first('toolName', textAt)) ||
      (kind === 'agent' && facts.first('agentName', textAt)) ||
      (kind === 'tool' ? span.name.replace(TOOL_NAME_WRAPPING, '') : span.name);
    const untold = (span.events ?? []).filter((event) => !told.includes(event)).map(shown);
    const record: SpanRecord = {
      kind,
      id,
      parentId,
      isRoot: parentId === null || span.hasRemoteParent === true,
      name: name || 'unnamed span',
      startedAt,
      endedAt,
      error: errorOf(span),
      droppedAttributes,
      attributes: maskAttributes([
        ...(name === span.name && kind !== 'model' ? [] : [['span.name', span.name] as const]),
        ...facts.rest(),
        ...(untold.length > 0 ? [['span.events', untold] as const] : []),
      ]),
      resource: this.#resource(span.resource),
      ...withoutUndefined(content),
    };
    if (record.error !== null) {
      const { error, attributes } = record;
      Object.assign(record, maskEchoes({ error, attributes }, span.attributes));
    }
    const logs = told.map((event) => this.log({ ...event, spanId: id, resource: {} }));
    return joinLogs(record, logs);
  }

  log(log: Omit<SpanLog, 'traceId'>): LogRecord {
    const { name, spanId, at: startedAt } = log;
    const base = { name, spanId, startedAt, resource: this.#resource(log.resource) };
    const content = contentOfEvent(log);
    if (!content) {
      return { kind: 'log', ...base, attributes: maskAttributes(Object.entries(shown(log))) };
    }
    const facts = new Facts(content.attributes);
    const said = withoutUndefined(this.#modelFacts(facts, false));
    return { kind: content.kind, ...base, ...said, attributes: maskAttributes(facts.rest()) };
  }

  #resource(resource: JsonObject = {}): JsonObject {
    const masked = this.#resources.get(resource) ?? maskAttributes(Object.entries(resource));
    this.#resources.set(resource, masked);
    return masked;
  }

  /** The SDK's limit on attributes cuts a flattened history short, but not the request's JSON. */
  #modelFacts(facts: Facts, isCut: boolean): ModelFacts {
    const messages = this.#messages;
    const readRequest = (value: unknown) => messages.request(value);
    const first = facts.take('input', readRequest);
    const request = isCut
      ? facts
          .all('input', readRequest)
          .findLast((other) => other.context.length >= (first?.context.length ?? 0))
      : first;
    const responses = facts.takeAll('output', (value) => messages.response(value));
    // A flattened reply leaves out the calls that the framework could not parse.
    const [response] = responses.toSorted((a, b) => callsOf(b).length - callsOf(a).length);
    const system =
      facts.take('system', (value) => messages.system(value)) ??
      responses.find((one) => one.system)?.system;
    const hasSystem = request?.context[0]?.role === 'system';
    const listed = facts.take('tools', (value) => messages.tools(value));
    const inRequest = () => facts.first('input', (value) => messages.request(value)?.tools);
    return {
      model: facts.first('model', textAt) ?? request?.model,
      context: system && !hasSystem ? [system, ...(request?.context ?? [])] : request?.context,
      tools: isCut ? (inRequest() ?? listed) : (listed ?? inRequest() ?? response?.tools),
      message: response?.message,
      finishReason:
        facts.first('finishReason', textAt) ??
        responses.find((one) => one.finishReason)?.finishReason,
      usage: usageOf(facts) ?? responses.find((one) => one.usage)?.usage,
      params: facts.first('params', samplingParams),
    };
  }
}
