import { isJsonObject, stringOf, type JsonObject } from '../json.ts';
import { LIST_FIELDS, OBJECT_FIELDS, STRING_REF } from './packing.ts';

/** Returns the JSON text, or throws if there is none. */
export type GetContent = (ref: string) => string;

/** References can repeat, so a small file could otherwise unpack without end. */
const MAX_UNPACKED_LENGTH = 400 * 1024 * 1024;
/** What is remembered is let go past this many characters, so that a large trace fits in memory. */
const MAX_REMEMBERED_LENGTH = 32_000_000;

/** `length` is of all the contents that it took, each as often as it is referred to. */
interface Unpacked {
  value: unknown;
  length: number;
}

interface Link extends Unpacked {
  prefix: Link | undefined;
}

function valuesUpTo(last: Link | undefined): unknown[] {
  const values: unknown[] = [];
  for (let link = last; link; link = link.prefix) values.push(link.value);
  return values.reverse();
}

function asString(value: unknown): string {
  if (typeof value !== 'string') throw new Error('a reference to text leads to something else');
  return value;
}

/** How the items of a chain are read, and those that have been. */
const newChains = (read: (json: string) => unknown) => ({
  read,
  links: new Map<string, Link>(),
  items: new Map<string, Unpacked>(),
});

type Chains = ReturnType<typeof newChains>;

/**
 * Unpacks events. A message, a tool or a chunk of text is read once, however many events hold it,
 * so their lists share its object. The results are not checked against the event schema.
 */
export class Unpacker {
  readonly #getContent: GetContent;
  readonly #lists = newChains((json) => this.#value(json));
  readonly #texts = newChains((json) => asString(JSON.parse(json)));
  readonly #maxRemembered: number;
  readonly #lastLists = new Map<string, { last: Link | undefined; values: unknown[] }>();
  #eventLength = 0;
  #rememberedLength = 0;

  /** A caller that keeps every event saves nothing by a limit on what is remembered. */
  constructor(getContent: GetContent, maxRemembered = MAX_REMEMBERED_LENGTH) {
    this.#maxRemembered = maxRemembered;
    this.#getContent = getContent;
  }

  /** `listFields` names the fields that were packed as lists. */
  event(json: string, listFields: ReadonlySet<string> = LIST_FIELDS): JsonObject {
    this.#eventLength = 0;
    if (this.#rememberedLength > this.#maxRemembered) this.#forget();
    const packed = this.#value(json);
    if (!isJsonObject(packed)) throw new Error('it is not an object');
    for (const [name, value] of Object.entries(packed)) {
      if (isJsonObject(value)) packed[name] = this.#field(name, value, listFields);
    }
    return packed;
  }

  item(ref: string): unknown {
    return this.#item(ref, this.#lists).value;
  }

  #forget(): void {
    for (const { links, items } of [this.#lists, this.#texts]) {
      links.clear();
      items.clear();
    }
    this.#rememberedLength = 0;
  }

  #count(length: number): void {
    this.#eventLength += length;
    if (this.#eventLength > MAX_UNPACKED_LENGTH) throw new Error('it unpacks to more than 400 MB');
  }

  #get(ref: unknown): string {
    const content = this.#getContent(stringOf(ref));
    this.#count(content.length);
    return content;
  }

  #value(json: string): unknown {
    // A reviver makes `parse` several times slower.
    if (!json.includes(STRING_REF)) return JSON.parse(json);
    return JSON.parse(json, (_key, item: unknown) =>
      typeof item === 'string' && item.startsWith(STRING_REF)
        ? asString(JSON.parse(this.#get(item.slice(STRING_REF.length))))
        : item,
    );
  }

  #item(ref: string, { items, read }: Chains): Unpacked {
    const known = items.get(ref);
    if (known) {
      this.#count(known.length);
      return known;
    }
    const before = this.#eventLength;
    const item = { value: read(this.#get(ref)), length: this.#eventLength - before };
    items.set(ref, item);
    this.#rememberedLength += item.length;
    return item;
  }

  #chain(head: unknown, chains: Chains): Link | undefined {
    const unread = new Map<string, Unpacked>();
    let last: Link | undefined;
    for (let next = head; next !== null;) {
      const ref = stringOf(next);
      last = chains.links.get(ref);
      if (last) break;
      const before = this.#eventLength;
      const link: unknown = unread.has(ref) ? null : JSON.parse(this.#get(ref));
      if (!Array.isArray(link)) throw new Error('a list is broken');
      const { value } = this.#item(stringOf(link[1]), chains);
      unread.set(ref, { value, length: this.#eventLength - before });
      next = link[0];
    }
    this.#count(last?.length ?? 0);
    for (const [ref, { value, length }] of [...unread].toReversed()) {
      last = { prefix: last, value, length: length + (last?.length ?? 0) };
      chains.links.set(ref, last);
    }
    return last;
  }

  /** A list that is as it was in the event before is the same array. */
  #list(name: string, head: unknown): unknown[] {
    const last = this.#chain(head, this.#lists);
    const known = this.#lastLists.get(name);
    const values = known && known.last === last ? known.values : valuesUpTo(last);
    this.#lastLists.set(name, { last, values });
    return values;
  }

  #text(head: unknown): string {
    return valuesUpTo(this.#chain(head, this.#texts)).join('');
  }

  #attributes(ref: unknown): JsonObject {
    const entries = this.#value(this.#get(ref));
    if (!Array.isArray(entries) || !entries.every(Array.isArray)) {
      throw new Error('a list is broken');
    }
    return Object.fromEntries(
      entries.map(([name, value, chain]) => [name, chain ? this.#text(chain) : value]),
    );
  }

  #field(name: string, value: JsonObject, listFields: ReadonlySet<string>): unknown {
    if (listFields.has(name)) return this.#list(name, value.chain);
    if (OBJECT_FIELDS.has(name)) return this.#value(this.#get(value.ref));
    if (name === 'attributes') return this.#attributes(value.ref);
    return name === 'body' ? this.#text(value.chain) : value;
  }
}
