import { MASK } from '../../../shared/agent/masked.ts';
import { jsonOrNothing } from '../../../shared/json.ts';
import { Recent } from '../../../shared/trace/recent.ts';
import { escaperOf, mapEdits, shifted, splitterOf, unescaped, type Hit } from './edits.ts';
import type { Rule } from './rules.ts';

/** JSON in a string in JSON, this many times over. */
const MAX_DEPTH = 8;
/** A pattern would match its base64 by chance, and ruin it. */
const IMAGE = /^(?:data:image\/[\w+.-]+;base64,)?(?:iVBORw0K|\/9j\/|R0lGOD|UklGR)[\w+/=]+$/;
const JSON_START = /^\s*["[{]/;
const JSON_TOKEN = /"([^"\\]*(?:\\.[^"\\]*)*)"(\s*:\s*)?|-?\d[\d.eE+-]*|[[{,]/g;
const EVENT_STREAM = /^data: ?\{/m;
/** The members that providers send a few characters at a time. */
const STREAMED_MEMBER =
  /^"(?:content|text|delta|arguments|partial_json|thinking|reasoning(?:_content)?|refusal)"/;
const PLACE_SPACING = 2000;
const STREAM_PLACE = /"(?:index|output_index|content_index)": ?\d+/g;

interface Literal {
  /** Without its quotes. */
  escaped: string;
  offset: number;
}

type TakeStreamed = (member: string, literal: Literal) => void;

/** A JSON text that was searched, and places from which a search can be taken up. */
interface Scan {
  length: number;
  text: string;
  hits: Hit[];
  /** `hits` counts those before `end`. */
  places: { end: number; hits: number }[];
}

function countSharedPlaces({ text, places }: Scan, other: string): number {
  const differs = (start = 0, end = 0) => text.slice(start, end) !== other.slice(start, end);
  const first = places.findIndex(({ end }, index) => differs(places[index - 1]?.end, end));
  return first === -1 ? places.length : first;
}

const isJson = (text: string) => JSON_START.test(text) && jsonOrNothing(text) !== undefined;

/**
 * Finds secrets in what a text says, however it is escaped or cut up, and gives edits of the text
 * as it is written. JSON stays valid under them.
 */
export class Finder {
  readonly #rules: readonly Rule[];
  /** Every request repeats the texts of those before it. */
  readonly #known = new Map<string, Hit[]>();
  /** Every piece of a streamed reply repeats its numbers. */
  readonly #knownNumbers = new Map<string, Hit[]>();
  readonly #series = new Map<string, Recent<Scan>>();

  constructor(rules: readonly Rule[]) {
    this.#rules = rules;
  }

  /** `member` is what stands before a JSON value, such as `"password":`, for the rules to see. */
  find(text: string, member = '', depth = 0): Hit[] {
    if (depth < MAX_DEPTH && isJson(text)) return this.#inJson(text, depth);
    if (depth < MAX_DEPTH && EVENT_STREAM.test(text)) return this.#inStream(text, depth);
    const key = `${member}\0${text}`;
    const hits = this.#known.get(key) ?? this.#inProse(text, member, depth);
    this.#known.set(key, hits);
    return hits;
  }

  /** For one of a series of texts, such as a run's requests, that each start as an earlier one did. */
  findInSeries(text: string, member: string, series: string): Hit[] {
    if (text.length < 2 * PLACE_SPACING || !isJson(text)) return this.find(text, member);
    const recent = this.#series.get(series) ?? new Recent();
    this.#series.set(series, recent);
    const closest = recent.closest((scan) => countSharedPlaces(scan, text));
    const places = closest.entry?.places.slice(0, closest.shared) ?? [];
    const { end: start = 0, hits: known = 0 } = places.at(-1) ?? {};
    const hits = closest.entry?.hits.slice(0, known) ?? [];
    for (const [end, found] of this.#tokens(text, 0, start)) {
      for (const hit of found) hits.push(hit);
      // No token before a comma reaches past it, and none after it looks back.
      const isPlace = text[end - 1] === ',' && end - (places.at(-1)?.end ?? 0) >= PLACE_SPACING;
      if (isPlace) places.push({ end, hits: hits.length });
    }
    recent.keep({ length: places.length, text, places, hits }, closest);
    return hits;
  }

  /** The text alone is tried too, or `^` would never match at its start. */
  #match(text: string, before: string, after: string): Hit[] {
    const framings = before ? [before, ''] : [''];
    return this.#rules.flatMap(({ name, find }) =>
      framings.flatMap((lead) =>
        find(lead ? lead + text + after : text).flatMap(([from, to]) => {
          const start = Math.max(0, from - lead.length);
          const end = Math.min(text.length, to - lead.length);
          const value = text.slice(start, Math.max(start, end));
          if (value === '' || value === MASK) return [];
          return [{ rule: name, value, edits: [{ start, end, text: MASK }] }];
        }),
      ),
    );
  }

  #inProse(text: string, member: string, depth: number): Hit[] {
    if (IMAGE.test(text)) return [];
    const hits = this.#match(text, member && `${member}"`, '"');
    const plain = depth < MAX_DEPTH ? unescaped(text) : text;
    if (plain === text) return hits;
    return [...hits, ...mapEdits(this.find(plain, '', depth + 1), escaperOf(text, 0))];
  }

  inNumber(digits: string, member: string): Hit[] {
    const whole = { start: 0, end: digits.length, text: JSON.stringify(MASK) };
    const key = `${member}\0${digits}`;
    const hits =
      this.#knownNumbers.get(key) ?? mapEdits(this.#match(digits, member, ''), () => whole);
    this.#knownNumbers.set(key, hits);
    return hits;
  }

  #inJson(text: string, depth: number, takeStreamed?: TakeStreamed): Hit[] {
    return [...this.#tokens(text, depth, 0, takeStreamed)].flatMap(([, hits]) => hits);
  }

  /** Gives the end of each comma and of each token that has hits, with those. */
  *#tokens(
    text: string,
    depth: number,
    start: number,
    takeStreamed?: TakeStreamed,
  ): Generator<[end: number, Hit[]]> {
    const tokens = Object.assign(new RegExp(JSON_TOKEN), { lastIndex: start });
    let member = '';
    for (const { 0: token, 1: escaped, 2: colon, index } of text.matchAll(tokens)) {
      const end = index + token.length;
      if (escaped === undefined) {
        const hits = /\d/.test(token) ? this.inNumber(token, member) : [];
        if (hits.length > 0 || token === ',')
          yield [end, mapEdits(hits, (edit) => shifted(edit, index))];
      } else if (takeStreamed && !colon && STREAMED_MEMBER.test(member)) {
        takeStreamed(member, { escaped, offset: index + 1 });
      } else {
        const hits = this.find(unescaped(escaped), colon ? '' : member, depth + 1);
        if (hits.length > 0) yield [end, mapEdits(hits, escaperOf(escaped, index + 1))];
      }
      member = colon ? token : '';
    }
  }

  #inStream(text: string, depth: number): Hit[] {
    const channels = new Map<string, Literal[]>();
    const found: Hit[][] = [];
    let read = 0;
    const readProse = (end: number) => {
      const start = read;
      const hits = this.#inProse(text.slice(start, end), '', depth + 1);
      found.push(mapEdits(hits, (edit) => shifted(edit, start)));
    };
    for (const { 1: json = '', index } of text.matchAll(/(?<=^data: ?)(\{[^\r\n]*)/gm)) {
      if (!isJson(json)) continue;
      readProse(index);
      read = index + json.length;
      const place = json.match(STREAM_PLACE)?.toSorted().join() ?? '';
      const hits = this.#inJson(json, depth, (member, { escaped, offset }) => {
        const literals = channels.get(member + place) ?? [];
        literals.push({ escaped, offset: index + offset });
        channels.set(member + place, literals);
      });
      found.push(mapEdits(hits, (edit) => shifted(edit, index)));
    }
    readProse(text.length);
    for (const literals of channels.values()) found.push(this.#inPieces(literals, depth));
    return found.flat();
  }

  #inPieces(literals: readonly Literal[], depth: number): Hit[] {
    const pieces = literals.map(({ escaped }) => unescaped(escaped));
    const escapers = literals.map(({ escaped, offset }) => escaperOf(escaped, offset));
    const split = splitterOf(pieces);
    return mapEdits(this.find(pieces.join(''), '', depth + 1), (edit) =>
      split(edit).flatMap(([piece, part]) => escapers[piece]?.(part) ?? []),
    );
  }
}
