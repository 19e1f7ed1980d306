import { MASK } from '../../../shared/agent/masked.ts';
import type { EventOf, Recorded } from '../../../shared/trace/event.ts';
import { textOf } from '../../../shared/trace/message.ts';
import { applyEdits, editsOf, splitterOf, type Edit, type Hit } from './edits.ts';
import { Finder } from './finder.ts';
import { mapTexts, type TextMapper } from './map-texts.ts';
import { literalRule, MIN_LITERAL_LENGTH, type Rule } from './rules.ts';

/** Where a secret was first seen. What is not in an event is in the title, or a remark. */
export interface Sighting {
  hit: Hit;
  text: string;
  event: Recorded | 'title' | 'remark';
}

interface Stream {
  first: Recorded;
  pieces: Map<number, string>;
}

/** A short or plain word that stood after "password" is not hunted through the whole trace. */
const isDistinctive = (value: string) =>
  value.length >= (/^\p{L}+$/u.test(value) ? 12 : MIN_LITERAL_LENGTH);
const memberOf = (key: string) => key && `${JSON.stringify(key)}:`;

/** The text that an event is a piece of, if it is. */
function streamOf(event: Recorded): { key: string; text: string } | null {
  if (event.type === 'model.delta') {
    return { key: `${event.channel} ${event.step}`, text: event.text };
  }
  if (event.type !== 'server.log') return null;
  return { key: `${event.stream} ${event.server}`, text: event.text };
}

type Reply = Pick<EventOf<'model.ended'>, 'message' | 'decision'>;

function replyIn(event: Recorded): Reply | null {
  if (event.type === 'model.ended') return event;
  return event.type === 'step.changed' && event.change.kind === 'reply' ? event.change : null;
}

function withBody(event: Recorded, recode: (body: string) => string): Recorded {
  const isBinary = event.type === 'http.response' && event.encoding === 'base64';
  return isBinary ? { ...event, body: recode(event.body) } : event;
}

/** An agent's address must still be one, for its trace to import. */
function keepingScheme(masked: string, original: string): string {
  const [scheme = ''] = /^https?:\/\//i.exec(original) ?? [];
  return masked.startsWith(scheme) ? masked : scheme + masked;
}

/**
 * Masks a trace in two passes. The first learns its secrets, so that the second also masks a value
 * where nothing around it gives it away, and one that was streamed in pieces.
 */
export class Redactor {
  readonly sightings = new Map<string, Sighting>();
  readonly matchedRules = new Set<string>();
  readonly #rules: readonly Rule[];
  readonly #streams = new Map<string, Stream>();
  readonly #maskedPieces = new Map<number, string>();
  #finder: Finder;
  #mapped = new WeakMap<object, unknown>();

  constructor(rules: readonly Rule[]) {
    this.#rules = rules;
    this.#finder = new Finder(rules);
  }

  #note(hits: readonly Hit[], text: string, event: Sighting['event']): void {
    for (const hit of hits) {
      this.matchedRules.add(hit.rule);
      if (!this.sightings.has(hit.value)) this.sightings.set(hit.value, { hit, text, event });
    }
  }

  #map(event: Recorded, onHits?: (hits: Hit[], text: string) => void): Recorded {
    const mapper: TextMapper = {
      mapped: this.#mapped,
      text: (text, key) => {
        const hits = this.#finder.findInSeries(text, memberOf(key), `${event.type} ${key}`);
        onHits?.(hits, text);
        const masked = applyEdits(text, editsOf(hits));
        return key === 'baseUrl' ? keepingScheme(masked, text) : masked;
      },
      number: (value, key) => {
        const hits = this.#finder.inNumber(String(value), memberOf(key));
        onHits?.(hits, String(value));
        return hits.length > 0 ? MASK : value;
      },
    };
    return withBody(mapTexts(withBody(event, atob), mapper), btoa);
  }

  learn(event: Recorded): void {
    const piece = streamOf(event);
    if (piece) {
      const stream = this.#streams.get(piece.key) ?? { first: event, pieces: new Map() };
      stream.pieces.set(event.seq, piece.text);
      this.#streams.set(piece.key, stream);
    }
    const rest = piece ? { ...event, text: '' } : event;
    this.#map(rest, (hits, text) => this.#note(hits, text, event));
  }

  /** Ends the first pass. */
  settle(title: string, remarks: readonly string[]): void {
    for (const { first, pieces } of this.#streams.values()) {
      const text = [...pieces.values()].join('');
      this.#note(this.#finder.find(text), text, first);
    }
    this.#note(this.#finder.find(title), title, 'title');
    for (const text of remarks) this.#note(this.#finder.find(text), text, 'remark');
    const spellings = [...this.sightings.keys()]
      .filter(isDistinctive)
      .flatMap((value) => [value, encodeURIComponent(value.toWellFormed())]);
    this.#mapped = new WeakMap();
    if (spellings.length > 0) this.#finder = new Finder([...this.#rules, literalRule(spellings)]);
    for (const { pieces } of this.#streams.values()) this.#maskPieces(pieces);
  }

  #maskPieces(pieces: Stream['pieces']): void {
    const texts = [...pieces.values()];
    const parts = this.editsIn(texts.join('')).flatMap(splitterOf(texts));
    const byPiece = Map.groupBy(parts, ([piece]) => piece);
    for (const [index, [seq, text]] of [...pieces].entries()) {
      const edits = byPiece.get(index)?.map(([, edit]) => edit);
      if (edits) this.#maskedPieces.set(seq, applyEdits(text, edits));
    }
  }

  editsIn(text: string): Edit[] {
    return editsOf(this.#finder.find(text));
  }

  text(text: string): string {
    return applyEdits(text, this.editsIn(text));
  }

  event(event: Recorded): Recorded {
    if (event.type === 'model.delta' || event.type === 'server.log') {
      const text = this.#maskedPieces.get(event.seq) ?? event.text;
      return Object.assign(this.#map({ ...event, text: '' }), { text });
    }
    const masked = this.#map(event);
    const [reply, maskedReply] = [replyIn(event), replyIn(masked)];
    if (reply && maskedReply) maskedReply.decision.spans = this.#movedSpans(reply);
    return masked;
  }

  /** A decision's spans are offsets into its message's text. */
  #movedSpans({ message, decision }: Reply): Reply['decision']['spans'] {
    const text = textOf(message.parts);
    const edits = this.editsIn(text);
    const moved = (offset: number) => applyEdits(text, edits, 0, offset).length;
    return decision.spans.map((span) => ({
      ...span,
      start: moved(span.start),
      end: moved(span.end),
    }));
  }
}
