import { stringOf } from '../../json.ts';
import type { Attributes, SpanKind } from '../span.ts';

/** Where a fact may stand. */
export interface Source {
  /** Undefined where the span has no such attribute. */
  read(attributes: Attributes): unknown;
  /** Once the fact is read, these attributes only repeat it, and are not kept. */
  spends?(attributes: Attributes): readonly string[];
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
    attributes.has(key)
      ? byWord.get(stringOf(attributes.get(key)).toLowerCase().replaceAll('"', ''))
      : undefined;
}

/** A fact that is part of an attribute, which is kept for its other parts. */
export function partOf(key: string, pick: (value: unknown) => unknown): Source {
  return { read: (attributes) => (attributes.has(key) ? pick(attributes.get(key)) : undefined) };
}

/** A fact that is all of an attribute, in a wrapping. */
export function wrappedIn(key: string, unwrap: (value: unknown) => unknown): Source {
  return { ...partOf(key, unwrap), spends: () => [key] };
}
