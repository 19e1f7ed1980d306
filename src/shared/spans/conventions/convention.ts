import { isJsonObject, stringOf, type JsonObject } from '../../json.ts';
import type { Attributes, SpanKind } from '../span.ts';
import { objectOr } from '../../wire/values.ts';

/** Where a fact may stand. */
export interface Source {
  /** Undefined where the span has no such attribute. */
  read(attributes: Attributes): unknown;
  /** Once the fact is read, these attributes only repeat it, and are not kept. */
  spends?(key: string): boolean;
}

export type Fact =
  | 'model'
  | 'system'
  | 'input'
  | 'output'
  | 'tools'
  | 'params'
  | 'finishReason'
  | 'inputTokens'
  | 'outputTokens'
  | 'cachedTokens'
  | 'reasoningTokens'
  | 'agentName'
  | 'toolName'
  | 'callId'
  | 'arguments'
  | 'result';

/** One library's names for things. A string is the name of an attribute. */
export interface Convention {
  kindOf(attributes: Attributes, spanName: string): SpanKind | undefined;
  facts: Partial<Record<Fact, readonly (string | Source)[]>>;
}

/** Reads the kind from the words that one attribute may hold. */
export function kindsBy(key: string, kinds: Record<string, SpanKind>) {
  const byWord = new Map(Object.entries(kinds));
  return (attributes: Attributes): SpanKind | undefined =>
    byWord.get(stringOf(attributes.get(key)).toLowerCase().replaceAll('"', ''));
}

/** A fact that is part of an attribute, which is kept for its other parts. */
export function partOf(key: string, pick: (value: unknown) => unknown): Source {
  return { read: (attributes) => (attributes.has(key) ? pick(attributes.get(key)) : undefined) };
}

/** A fact that is all of an attribute, in a wrapping. */
export function wrappedIn(key: string, unwrap: (value: unknown) => unknown): Source {
  return { ...partOf(key, unwrap), spends: (candidate) => candidate === key };
}

/** The items of a list that was flattened. Objects keep keys such as "10" in numeric order. */
export const itemsOf = (node: unknown): JsonObject[] =>
  Object.values(objectOr(node)).filter(isJsonObject);

interface Path {
  names: string[];
  leaf: string;
}

/** Every call repeats the keys of the call before it, and splitting them is most of the work. */
const paths = new Map<string, Path>();
const MAX_PATHS = 20_000;
const MAX_KEPT_PATH_LENGTH = 200;

function pathOf(text: string): Path {
  let path = paths.get(text);
  if (path) return path;
  const names = text.split('.');
  path = { leaf: names.pop() ?? '', names };
  if (paths.size >= MAX_PATHS) paths.clear();
  if (text.length <= MAX_KEPT_PATH_LENGTH) paths.set(text, path);
  return path;
}

function plant(tree: JsonObject, { names, leaf }: Path, value: unknown): void {
  let node = tree;
  for (const name of names) {
    const child = node[name];
    node = isJsonObject(child) ? child : (node[name] = Object.create(null));
  }
  node[leaf] = value;
}

/** A list written as `NAME.0.role`, `NAME.0.content`, `NAME.1.role` and so on. */
export function flattened(name: string, readItem: (item: JsonObject) => unknown): Source {
  const prefix = `${name}.`;
  const spends = (key: string) => {
    const next = key.charAt(prefix.length);
    return next >= '0' && next <= '9' && key.startsWith(prefix);
  };
  return {
    spends,
    read(attributes) {
      const tree: JsonObject = Object.create(null);
      for (const [key, value] of attributes) {
        if (spends(key)) plant(tree, pathOf(key.slice(prefix.length)), value);
      }
      const items = itemsOf(tree);
      return items.length > 0 ? items.map(readItem) : undefined;
    },
  };
}
