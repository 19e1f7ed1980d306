import { isJsonObject, type JsonObject } from '../../shared/json.ts';
import { lookUp } from '../../shared/schema-reference.ts';

/** A place in a schema. It is described only when shown, since references can fan out hugely. */
export interface SchemaPlace {
  label: string;
  /** False for a label that is Loopscope's wording, such as "each item". */
  isProperty: boolean;
  required: boolean;
  schema: unknown;
  /** The references followed to get here. */
  trail: readonly string[];
}

export interface SchemaNode {
  type: string;
  description: string | null;
  /** The allowed values, as JSON. */
  values: string[];
  /** Every other keyword, so that nothing in the schema goes unshown. */
  facts: string[];
  children: SchemaPlace[];
}

const UNIONS = { anyOf: 'any of', oneOf: 'one of', allOf: 'all of' };
const SUBSCHEMAS = {
  items: 'each item',
  contains: 'some item',
  additionalProperties: 'other properties',
  propertyNames: 'property names',
  not: 'not',
  if: 'if',
  // oxlint-disable-next-line unicorn/no-thenable -- A JSON Schema keyword.
  then: 'then',
  else: 'else',
};
const BOUNDS = new Map([
  ['minimum', '≥'],
  ['maximum', '≤'],
  ['exclusiveMinimum', '>'],
  ['exclusiveMaximum', '<'],
  ['minLength', 'length ≥'],
  ['maxLength', 'length ≤'],
  ['minItems', 'items ≥'],
  ['maxItems', 'items ≤'],
  ['multipleOf', 'multiple of'],
]);
const UNSHOWN = ['$schema', '$defs', 'definitions'];

export function rootPlace(schema: JsonObject): SchemaPlace {
  return { label: '', isProperty: false, required: false, schema, trail: ['#'] };
}

/** Follows local references. One that is circular or leads nowhere stays in the schema. */
function resolve(schema: JsonObject, root: JsonObject, trail: readonly string[]) {
  const { $ref, ...siblings } = schema;
  const target = typeof $ref === 'string' && !trail.includes($ref) && lookUp(root, $ref);
  if (!isJsonObject(target)) return { schema, trail };
  return resolve({ ...target, ...siblings }, root, [...trail, String($ref)]);
}

/** The type of a schema that says nothing else, which then needs no line of its own. */
function bareType(schema: unknown): string | null {
  const bare = isJsonObject(schema) && Object.keys(schema).length === 1;
  return bare && typeof schema.type === 'string' ? schema.type : null;
}

function factOf([keyword, value]: [string, unknown]): string {
  if (keyword === 'additionalProperties' && value === false) return 'no other properties';
  const asWritten = typeof value === 'string' && keyword !== 'default' && keyword !== 'const';
  return `${BOUNDS.get(keyword) ?? keyword} ${asWritten ? value : JSON.stringify(value)}`;
}

const isList = (value: unknown): value is unknown[] => Array.isArray(value);
const isText = (value: unknown): value is string => typeof value === 'string';

export function describeSchema(place: SchemaPlace, root: JsonObject): SchemaNode {
  if (!isJsonObject(place.schema)) {
    const type = place.schema === false ? 'never' : 'any';
    const facts = typeof place.schema === 'boolean' ? [] : [JSON.stringify(place.schema)];
    return { type, description: null, values: [], facts, children: [] };
  }
  const { schema, trail } = resolve(place.schema, root, place.trail);
  const left = new Map(Object.entries(schema).filter(([keyword]) => !UNSHOWN.includes(keyword)));
  const children: SchemaPlace[] = [];

  /** A keyword of an unexpected shape is left, and so shows among the facts. */
  function take<Value>(keyword: string, fits: (value: unknown) => value is Value): Value | null {
    const value = left.get(keyword);
    if (!fits(value)) return null;
    left.delete(keyword);
    return value;
  }
  const add = (label: string, child: unknown, isProperty = false, required = false) =>
    children.push({ label, isProperty, required, schema: child, trail });

  let type = take('type', isText) ?? take('type', isList)?.join(' | ');
  const itemType = type === 'array' && !left.has('prefixItems') && bareType(schema.items);
  if (itemType && left.delete('items')) type = `${itemType}[]`;
  if (isText(schema.$ref) && trail.includes(schema.$ref)) type ??= 'recursive';

  const required = take('required', isList)?.map(String) ?? [];
  const properties = take('properties', isJsonObject) ?? {};
  for (const name of new Set([...Object.keys(properties), ...required])) {
    add(
      name,
      Object.hasOwn(properties, name) ? properties[name] : true,
      true,
      required.includes(name),
    );
  }
  for (const [pattern, child] of Object.entries(take('patternProperties', isJsonObject) ?? {})) {
    add(`matching ${pattern}`, child);
  }
  const tuple = take('prefixItems', isList) ?? take('items', isList);
  tuple?.forEach((child, index) => add(`item ${index + 1}`, child));
  for (const [keyword, label] of Object.entries(SUBSCHEMAS)) {
    const child = take(keyword, isJsonObject);
    if (child) add(label, child);
  }
  for (const [keyword, label] of Object.entries(UNIONS)) {
    const options = take(keyword, isList);
    if (!options) continue;
    if (!type && keyword !== 'allOf' && options.every(bareType)) {
      type = options.map(bareType).join(' | ');
      continue;
    }
    type = type ? `${type}, ${label}` : label;
    const noun = keyword === 'allOf' ? 'part' : 'option';
    options.forEach((child, index) => add(`${noun} ${index + 1}`, child));
  }

  const description = take('description', isText);
  const values = take('enum', isList)?.map((value) => JSON.stringify(value)) ?? [];
  type ??= values.length > 0 ? 'enum' : 'any';
  return { type, description, values, facts: [...left].map(factOf), children };
}

export function parameterNames({ properties }: JsonObject): string {
  return isJsonObject(properties) ? Object.keys(properties).join(', ') : '';
}
