import { z } from 'zod';
import { MASK } from '../../shared/agent/masked.ts';
import { isJsonObject } from '../../shared/json.ts';
import { onceEach } from '../../shared/once-each.ts';
import { traceEventSchema, type EventOf, type TraceEvent } from '../../shared/trace/event.ts';
import { textOf } from '../../shared/trace/message.ts';

type Reply = Pick<EventOf<'model.ended'>, 'message' | 'decision'>;

let eventVocabulary: string | undefined;

/** A word such as "request" is no secret, and masking it would break the events' own names. */
function isEventVocabulary(text: string): boolean {
  eventVocabulary ??= JSON.stringify(z.toJSONSchema(traceEventSchema, { unrepresentable: 'any' }));
  return eventVocabulary.includes(text);
}

const escapedForJson = (text: string) => JSON.stringify(text).slice(1, -1);

/** A tool's JSON result inside a request body is escaped twice, and inside a stream thrice. */
function spellingsOf(secret: string): string[] {
  const once = escapedForJson(secret);
  const twice = escapedForJson(once);
  const slashed = once.replaceAll('/', '\\/');
  return [
    secret,
    once,
    twice,
    escapedForJson(twice),
    slashed,
    encodeURIComponent(secret.toWellFormed()),
  ];
}

const acquiredSecrets = new Set<string>();

/** For a secret that turns up during a run, such as a renewed token: every masker learns of it. */
export function maskEverywhere(secrets: readonly string[]): void {
  for (const secret of secrets) acquiredSecrets.add(secret);
}

export class Masker {
  readonly #secrets: readonly string[];
  #known = { acquired: -1, spellings: [] as string[] };
  /** For the messages and tools that every model call repeats. */
  #repeated = onceEach((item: object) => this.#value(item));

  constructor(secrets: readonly string[]) {
    this.#secrets = [...secrets];
  }

  get #spellings(): string[] {
    if (this.#known.acquired !== acquiredSecrets.size) {
      const all = [...this.#secrets, ...acquiredSecrets]
        .filter((secret) => !isEventVocabulary(secret))
        .flatMap(spellingsOf);
      // Longest first, so that a secret inside another leaves none of the longer one behind.
      const spellings = [...new Set(all)].toSorted((a, b) => b.length - a.length);
      this.#known = { acquired: acquiredSecrets.size, spellings };
      this.#repeated = onceEach((item: object) => this.#value(item));
    }
    return this.#known.spellings;
  }

  text(text: string): string {
    return this.#spellings.reduce((masked, spelling) => masked.replaceAll(spelling, MASK), text);
  }

  /** How many characters at the end could be the start of a secret that is still arriving. */
  unfinishedLength(text: string): number {
    const longest = this.#spellings[0]?.length ?? 0;
    for (let length = Math.min(text.length, longest - 1); length > 0; length--) {
      const tail = text.slice(-length);
      if (this.#spellings.some((spelling) => spelling.startsWith(tail))) return length;
    }
    return 0;
  }

  #value(value: unknown): unknown {
    if (typeof value === 'string') return this.text(value);
    if (Array.isArray(value)) return value.map((item) => this.#value(item));
    if (!isJsonObject(value)) return value;
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [this.text(key), this.#value(item)]),
    );
  }

  /** A copy with every string and key masked. */
  value<Value>(value: Value): Value {
    return this.#spellings.length === 0 ? value : (this.#value(value) as Value);
  }

  /** Also moves the decision's spans, which are offsets into the message's text. */
  reply(reply: Reply): Reply {
    if (this.#spellings.length === 0) return reply;
    const { message, decision } = this.value({ message: reply.message, decision: reply.decision });
    const text = textOf(reply.message.parts);
    const moved = (offset: number) => this.text(text.slice(0, offset)).length;
    const spans = decision.spans.map((span) => ({
      ...span,
      start: moved(span.start),
      end: moved(span.end),
    }));
    return { message, decision: { ...decision, spans } };
  }

  event(event: TraceEvent): TraceEvent {
    if (this.#spellings.length === 0) return event;
    if (event.type === 'model.context') {
      const { context, tools } = event;
      const masked = { context: context.map(this.#repeated), tools: tools.map(this.#repeated) };
      return {
        ...this.value({ ...event, context: [], tools: [] }),
        ...masked,
        step: event.step,
      } as TraceEvent;
    }
    const masked = this.value(event);
    if ('step' in event && 'step' in masked) masked.step = event.step;
    if ('parent' in event && 'parent' in masked) masked.parent = event.parent;
    if (event.type === 'model.ended' && masked.type === 'model.ended') {
      masked.decision = this.reply(event).decision;
    }
    if (masked.type === 'http.response' && masked.encoding === 'base64') {
      const bytes = Buffer.from(masked.body, 'base64').toString('latin1');
      masked.body = Buffer.from(this.text(bytes), 'latin1').toString('base64');
    }
    return masked;
  }
}
