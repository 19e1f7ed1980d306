import { isJsonObject, type JsonObject } from '../json.ts';
import { lookUp } from '../schema-reference.ts';
import type { Path } from './finding.ts';

export const COMBINATORS = ['anyOf', 'oneOf', 'allOf'];
export const HOLDS_LIST = [...COMBINATORS, 'prefixItems'];
export const HOLDS_MAP = [
  'properties',
  'patternProperties',
  'dependentSchemas',
  '$defs',
  'definitions',
];
export const HOLDS_ONE = [
  'items',
  'additionalItems',
  'unevaluatedItems',
  'contains',
  'additionalProperties',
  'unevaluatedProperties',
  'propertyNames',
  'not',
  'if',
  'then',
  'else',
];
/** Under these, a schema says more of its parent's value and declares no value of its own. */
const REFINING = new Set([...COMBINATORS, 'not', 'if', 'then', 'else', 'dependentSchemas']);

export interface SchemaSpot {
  /** Whatever stands where a schema should. */
  value: unknown;
  /** Empty when the value is no object. */
  schema: JsonObject;
  parent: SchemaSpot | null;
  /** From the parent, such as `["properties", "city"]`. */
  steps: Path;
  /** How many `properties` lie between the root and here. */
  depth: number;
  /** Whether it is inside a schema that only narrows down what another has declared. */
  isRefinement: boolean;
}

export interface WalkedSchema {
  root: SchemaSpot;
  /** In the order of the text. */
  spots: SchemaSpot[];
  /** What a `$ref` leads to within this schema, or undefined. */
  resolve(reference: string): unknown;
}

function* childrenOf(schema: JsonObject): Iterable<[Path, unknown]> {
  for (const [keyword, value] of Object.entries(schema)) {
    if (Array.isArray(value) && (HOLDS_LIST.includes(keyword) || keyword === 'items')) {
      for (const [index, child] of value.entries()) yield [[keyword, index], child];
    } else if (HOLDS_ONE.includes(keyword)) {
      yield [[keyword], value];
    } else if (HOLDS_MAP.includes(keyword) && isJsonObject(value)) {
      for (const [name, child] of Object.entries(value)) yield [[keyword, name], child];
    }
  }
}

function spotUnder(parent: SchemaSpot, steps: Path, value: unknown): SchemaSpot {
  const keyword = String(steps[0]);
  const isAlternative =
    COMBINATORS.includes(keyword) && !parent.schema.properties && !parent.schema.items;
  return {
    value,
    schema: isJsonObject(value) ? value : {},
    parent,
    steps,
    depth: parent.depth + (keyword === 'properties' ? 1 : 0),
    isRefinement: parent.isRefinement || (REFINING.has(keyword) && !isAlternative),
  };
}

function namesOf({ $id, $anchor, $dynamicAnchor }: JsonObject): string[] {
  const anchors = [$anchor, $dynamicAnchor].filter((name) => typeof name === 'string');
  return [...(typeof $id === 'string' ? [$id] : []), ...anchors.map((name) => `#${name}`)];
}

/** Visits each subschema once, with no recursion and without following references. */
export function walkSchema(schema: JsonObject, field: string): WalkedSchema {
  const root = {
    value: schema,
    schema,
    parent: null,
    steps: [field],
    depth: 0,
    isRefinement: false,
  };
  const spots: SchemaSpot[] = [];
  const named = new Map<string, JsonObject>();
  const waiting: SchemaSpot[] = [root];
  for (let spot = waiting.pop(); spot; spot = waiting.pop()) {
    spots.push(spot);
    for (const name of namesOf(spot.schema)) named.set(name, spot.schema);
    for (const [steps, value] of [...childrenOf(spot.schema)].toReversed()) {
      waiting.push(spotUnder(spot, steps, value));
    }
  }
  function resolve(reference: string): unknown {
    const [address = '', fragment = ''] = reference.split('#');
    const base = address ? named.get(address) : schema;
    return base && (named.get(`#${fragment}`) ?? lookUp(base, `#${fragment}`));
  }
  return { root, spots, resolve };
}

export function pathOf(spot: SchemaSpot, ...further: Path): Path {
  const parts = [further];
  for (let at: SchemaSpot | null = spot; at; at = at.parent) parts.push(at.steps);
  return parts.toReversed().flat();
}

/** The name under which its parent's `properties` has it. */
export function propertyName({ steps }: SchemaSpot): string | null {
  return steps[0] === 'properties' ? String(steps[1]) : null;
}

export function hasType({ type }: JsonObject, wanted: string): boolean {
  return Array.isArray(type) ? type.includes(wanted) : type === wanted;
}

export function keywordsAmong(schema: JsonObject, keywords: readonly string[]): string[] {
  return keywords.filter((keyword) => schema[keyword] !== undefined);
}

export function requiredNames({ required }: JsonObject): string[] {
  return Array.isArray(required) ? required.filter((name) => typeof name === 'string') : [];
}
