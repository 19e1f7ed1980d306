import { isJsonObject, type JsonObject } from '../../json.ts';
import { countShared } from '../../trace/recent.ts';
import { objectOr } from '../../wire/values.ts';
import type { Attributes } from '../span.ts';
import type { Source } from './convention.ts';

// Every call repeats the keys and most of the values of the call before it, so neither is read twice.

/** Of a key such as `llm.tools.3.tool.name`. */
interface Place {
  key: string;
  list: string;
  index: string;
  /** What follows the index, but for the last name. */
  names: string[];
  leaf: string;
}

const IN_LIST = /^(.*?)\.(\d[^.]*)\.?(.*)$/s;
const MAX_PLACES = 20_000;
const MAX_KEPT_KEY_LENGTH = 200;
const places = new Map<string, Place | null>();

function placeOf(key: string): Place | null {
  let place = places.get(key);
  if (place !== undefined) return place;
  const [, list, index = '', path = ''] = IN_LIST.exec(key) ?? [];
  const names = path.split('.');
  place = list === undefined ? null : { key, list, index, leaf: names.pop() ?? '', names };
  if (places.size >= MAX_PLACES) places.clear();
  if (key.length <= MAX_KEPT_KEY_LENGTH) places.set(key, place);
  return place;
}

/** The attributes of one item of a list. */
interface Written {
  places: Place[];
  values: unknown[];
}

type Lists = Map<string, Record<string, Written>>;

function findLists(attributes: Attributes): Lists {
  const lists: Lists = new Map();
  attributes.forEach((value, key) => {
    const place = placeOf(key);
    if (!place) return;
    // Objects keep keys such as "10" in numeric order.
    const items = lists.get(place.list) ?? {};
    lists.set(place.list, items);
    const item = (items[place.index] ??= { places: [], values: [] });
    item.places.push(place);
    item.values.push(value);
  });
  return lists;
}

const listsOfSpans = new WeakMap<Attributes, Lists>();

function writtenItems(attributes: Attributes, name: string): Written[] {
  let lists = listsOfSpans.get(attributes);
  if (!lists) listsOfSpans.set(attributes, (lists = findLists(attributes)));
  const items = lists.get(name);
  return items ? Object.values(items) : [];
}

function treeOf({ places: paths, values }: Written): unknown {
  const tree: JsonObject = Object.create(null);
  for (const [at, { names, leaf }] of paths.entries()) {
    if (leaf === '' && names.length === 0) return values[at];
    let node = tree;
    for (const name of names) {
      const child = node[name];
      node = isJsonObject(child) ? child : (node[name] = Object.create(null));
    }
    node[leaf] = values[at];
  }
  return tree;
}

const isSameList = (a: unknown[], b: unknown[]) =>
  a.length === b.length && countShared(a, b) === a.length;

/** The items of a list inside a flattened item. */
export const itemsOf = (node: unknown): JsonObject[] =>
  Object.values(objectOr(node)).filter(isJsonObject);

/**
 * A list written as `NAME.0.role`, `NAME.0.content`, `NAME.1.role` and so on. An item that is as it
 * was in the last such list comes back as the same object.
 */
export function flattened(name: string, readItem: (item: JsonObject) => unknown): Source {
  let last: { written: Written; item: unknown }[] = [];
  function readOnce(written: Written, at: number) {
    const known = last[at];
    const isSame =
      known &&
      isSameList(known.written.places, written.places) &&
      isSameList(known.written.values, written.values);
    if (isSame) return known;
    const tree = treeOf(written);
    return { written, item: isJsonObject(tree) ? readItem(tree) : undefined };
  }
  return {
    spends(attributes) {
      const keys: string[] = [];
      for (const item of writtenItems(attributes, name)) {
        for (const { key } of item.places) keys.push(key);
      }
      return keys;
    },
    read(attributes) {
      const written = writtenItems(attributes, name);
      if (written.length === 0) return undefined;
      last = written.map(readOnce);
      const items = last.map(({ item }) => item).filter((item) => item !== undefined);
      return items.length > 0 ? items : undefined;
    },
  };
}
