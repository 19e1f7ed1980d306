import { isJsonObject, type JsonObject } from '../json.ts';
import { lookUp } from '../schema-reference.ts';
import { isSameJson } from './canonical-json.ts';

/** References and unions multiply. Past these limits a schema is left as it was written. */
const MAX_EXPANSIONS = 2000;
const MAX_SHAPES = 500;
const OF_ONE_CONSTANT = new Set(['const', 'enum', 'type', 'title', 'description']);

export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

export const propertiesOf = ({ properties }: JsonObject): Map<string, unknown> =>
  new Map(Object.entries(isJsonObject(properties) ? properties : {}));

/** The only values that a shape allows, or null when it names none. */
export function valuesOf(shape: JsonObject): unknown[] | null {
  if (Object.hasOwn(shape, 'const')) return [shape.const];
  return Array.isArray(shape.enum) ? shape.enum : null;
}

export function typeOfValue(value: unknown): string {
  if (value === null) return 'null';
  if (Array.isArray(value)) return 'array';
  return Number.isInteger(value) ? 'integer' : typeof value;
}

/** An undefined type stands for any. */
export function typeCovers(wide: unknown, narrow: unknown): boolean {
  return wide === undefined || wide === narrow || (wide === 'number' && narrow === 'integer');
}

function merge(under: JsonObject, over: JsonObject): JsonObject {
  const merged = { ...under, ...over };
  if (isJsonObject(under.properties) && isJsonObject(over.properties)) {
    const properties = propertiesOf(under);
    for (const [name, schema] of propertiesOf(over)) {
      properties.set(
        name,
        properties.has(name) ? { allOf: [properties.get(name), schema] } : schema,
      );
    }
    merged.properties = Object.fromEntries(properties);
  }
  if (under.required && over.required) {
    merged.required = [...new Set([...listOf(under.required), ...listOf(over.required)])];
  }
  return merged;
}

/** A list of types shares one enum, of which each type takes its own part. */
function withOwnValues(shape: JsonObject): JsonObject[] {
  const values = valuesOf(shape);
  const own = values?.filter((value) => typeCovers(shape.type, typeOfValue(value)));
  if (!own || own.length === values?.length) return [shape];
  return own.length > 0 ? [{ ...shape, enum: own }] : [];
}

const limitsOf = (shape: JsonObject) =>
  Object.fromEntries(Object.entries(shape).filter(([keyword]) => !OF_ONE_CONSTANT.has(keyword)));

/** `oneOf` a list of constants is the way to write an enum with titles. */
function joinConstants(shapes: JsonObject[]): JsonObject[] {
  const first = shapes.find(valuesOf);
  const constants = shapes.filter(
    (shape) => first && valuesOf(shape) && isSameJson(limitsOf(shape), limitsOf(first)),
  );
  if (!first || constants.length < 2) return shapes;
  const common = Object.entries(first).filter(
    ([keyword, value]) =>
      keyword !== 'const' && constants.every((shape) => isSameJson(shape[keyword], value)),
  );
  const joined = { ...Object.fromEntries(common), enum: constants.flatMap(valuesOf) };
  return [joined, ...shapes.filter((shape) => !constants.includes(shape))];
}

/**
 * The alternatives that a schema allows, each with at most one type. References, `allOf`, unions
 * and lists of types are worked out at this level only, so a recursive schema is no trouble.
 */
export function shapesOf(schema: unknown, root: JsonObject): JsonObject[] {
  let expansions = 0;

  function expand(place: unknown, trail: readonly string[]): JsonObject[] {
    if (!isJsonObject(place)) return place === false ? [] : [{}];
    if (++expansions > MAX_EXPANSIONS) return [place];
    const { $ref, allOf, anyOf, oneOf, type, ...own } = place;
    const target =
      typeof $ref === 'string' && !trail.includes($ref) ? lookUp(root, $ref) : undefined;
    const factors = [
      ...(target === undefined ? [] : [expand(target, [...trail, String($ref)])]),
      ...listOf(allOf).map((part) => expand(part, trail)),
      ...[anyOf, oneOf]
        .filter((options) => Array.isArray(options))
        .map((options) => options.flatMap((option) => expand(option, trail))),
      ...(type === undefined ? [] : [[type].flat().map((one) => ({ type: one }))]),
      [$ref !== undefined && target === undefined ? { ...own, $ref } : own],
    ];
    if (factors.reduce((count, { length }) => count * length, 1) > MAX_SHAPES) return [place];
    return factors.reduce((shapes, options) =>
      shapes.flatMap((shape) => options.map((option) => merge(shape, option))),
    );
  }

  return joinConstants(expand(schema, []).flatMap(withOwnValues));
}
