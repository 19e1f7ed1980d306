import { isJsonObject, type JsonObject } from '../json.ts';
import { MIN_CHUNK_LENGTH, splitIntoChunks } from './chunks.ts';
import { countShared, Recent } from './recent.ts';

// A packed event holds references in place of its large parts. The database and the trace file
// both store this form, each with references of its own, so changing it takes a new version of each.

/** Stores a JSON text and returns the reference to it. */
export type PutContent = (json: string) => string;

/** Each link is `[prefix, item]`, so lists that start alike share their links. */
export interface Chain {
  chain: string | null;
}

export const STRING_REF = '@@';
export const LIST_FIELDS = new Set(['context', 'tools']);
export const OBJECT_FIELDS = new Set(['message', 'tool', 'agent']);
const SHARED_STRING_LENGTH = 128;
const CHUNKED_ATTRIBUTE_LENGTH = 4 * MIN_CHUNK_LENGTH;

/** A string that looks like a reference is stored too, so that none needs escaping. */
const isShared = (text: string) =>
  text.length >= SHARED_STRING_LENGTH || text.startsWith(STRING_REF);

/** With references for its shared strings. */
function withRefs(value: unknown, put: PutContent): unknown {
  if (typeof value === 'string') {
    return isShared(value) ? STRING_REF + put(JSON.stringify(value)) : value;
  }
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => withRefs(item, put));
  const fields = value as JsonObject;
  if (typeof fields.toJSON === 'function') return withRefs(fields.toJSON(), put);
  return mapFields(fields, (_name, item) => withRefs(item, put));
}

/** The object itself where nothing changes. */
function mapFields(object: JsonObject, map: (name: string, value: unknown) => unknown): JsonObject {
  let copy: JsonObject | undefined;
  for (const name of Object.keys(object)) {
    const value = object[name];
    const mapped = map(name, value);
    if (mapped !== value) (copy ??= { ...object })[name] = mapped;
  }
  return copy ?? object;
}

const packValue = (value: unknown, put: PutContent) => JSON.stringify(withRefs(value, put));

interface Packed {
  length: number;
  links: string[];
}

type PackedList = Packed & { items: readonly unknown[] };
type PackedText = Packed & { text: string; cuts: number[] };

function countSharedChunks({ text, cuts, length }: PackedText, other: string): number {
  const isSame = (start = 0, end = 0) => text.slice(start, end) === other.slice(start, end);
  let count = 0;
  while (count < length && isSame(cuts[count - 1], cuts[count])) count++;
  return count;
}

/**
 * Packs the events of one trace. A list or a text that carries on from a recent one costs only
 * what is new in it. Items are told by identity, and must not be changed once they are packed.
 */
export class Packer {
  readonly #put: PutContent;
  readonly #isStored: (link: string) => boolean;
  readonly #lists = new Map<string, Recent<PackedList>>();
  readonly #texts = new Recent<PackedText>();
  readonly #objects = new WeakMap<object, string>();
  readonly #attributeSets = new WeakMap<object, string>();

  /** `isStored` is for a store that can lose what was put, as by a rollback. */
  constructor(put: PutContent, isStored: (link: string) => boolean = () => true) {
    this.#put = put;
    this.#isStored = isStored;
  }

  event(event: JsonObject): string {
    return JSON.stringify(mapFields(event, (name, value) => this.#field(name, value)));
  }

  /** `kind` keeps apart the lists that would not start alike. */
  list(kind: string, items: readonly unknown[]): Chain {
    const recent = this.#lists.get(kind) ?? new Recent();
    this.#lists.set(kind, recent);
    const closest = recent.closest((list) => countShared(list.items, items));
    const links = this.#storedLinks(closest.entry, closest.shared);
    const chain = this.#extend(
      links,
      items.slice(links.length).map((item) => this.item(item)),
    );
    const isKnown =
      closest.shared === items.length && chain.chain === closest.entry?.links[items.length - 1];
    if (!isKnown) recent.keep({ length: items.length, items: [...items], links }, closest);
    return chain;
  }

  #text(text: string): Chain {
    const closest = this.#texts.closest((known) => countSharedChunks(known, text));
    const links = this.#storedLinks(closest.entry, closest.shared);
    const cuts = closest.entry?.cuts.slice(0, links.length) ?? [];
    const chunks = splitIntoChunks(text.slice(cuts.at(-1)));
    for (const chunk of chunks) cuts.push((cuts.at(-1) ?? 0) + chunk.length);
    const chain = this.#extend(
      links,
      chunks.map((chunk) => this.#put(JSON.stringify(chunk))),
    );
    // The last chunk ends with the text, where a longer text would not be cut.
    const length = cuts.length - 1;
    if (length > 0) this.#texts.keep({ length, text, cuts, links }, closest);
    return chain;
  }

  /** Where a link is stored, so is all that it leads to. */
  #storedLinks(known: Packed | undefined, count: number): string[] {
    const links = known?.links.slice(0, count) ?? [];
    const last = links.at(-1);
    return last !== undefined && this.#isStored(last) ? links : [];
  }

  /** Gives the reference to one value. */
  item(item: unknown): string {
    const known = isJsonObject(item) ? this.#objects.get(item) : undefined;
    if (known !== undefined && this.#isStored(known)) return known;
    const ref = this.#put(packValue(item, this.#put));
    if (isJsonObject(item)) this.#objects.set(item, ref);
    return ref;
  }

  #extend(links: string[], refs: readonly string[]): Chain {
    for (const ref of refs) links.push(this.#put(JSON.stringify([links.at(-1) ?? null, ref])));
    return { chain: links.at(-1) ?? null };
  }

  /** As `[name, value]`, or `[name, null, chain]` for a long text, such as a graph's growing state. */
  #attributes(attributes: JsonObject): string {
    const known = this.#attributeSets.get(attributes);
    if (known !== undefined && this.#isStored(known)) return known;
    const entries = Object.entries(attributes).map(([name, value]) =>
      typeof value === 'string' && value.length > CHUNKED_ATTRIBUTE_LENGTH
        ? [name, null, this.#text(value).chain]
        : [name, value],
    );
    const ref = this.#put(packValue(entries, this.#put));
    this.#attributeSets.set(attributes, ref);
    return ref;
  }

  #field(name: string, value: unknown): unknown {
    if (typeof value === 'string') {
      if (name === 'body' && value.length > MIN_CHUNK_LENGTH) return this.#text(value);
    } else if (Array.isArray(value)) {
      if (LIST_FIELDS.has(name)) return this.list(name, value);
    } else if (isJsonObject(value)) {
      if (OBJECT_FIELDS.has(name)) return { ref: this.item(value) };
      if (name === 'attributes') return { ref: this.#attributes(value) };
    }
    return withRefs(value, this.#put);
  }
}
