import { isSameJson } from '../../../shared/catalogue/canonical-json.ts';
import {
  listOf,
  propertiesOf,
  shapesOf,
  typeCovers,
  typeOfValue,
  valuesOf,
} from '../../../shared/catalogue/schema-shapes.ts';
import { isJsonObject, type JsonObject } from '../../../shared/json.ts';
import { clip } from '../../../shared/text.ts';
import type { Violation } from '../../../shared/trace/tool.ts';

/** Required objects can recurse and fan out. Past this many, each waits to be added. */
const MAX_INITIAL_OBJECTS = 30;
const LABEL_LENGTH = 60;

export type FieldKind = 'choice' | 'text' | 'number' | 'object' | 'list' | 'json';

/** A schema as a form sees it: null is a switch beside the field, not one of its alternatives. */
export function fieldShapes(schema: unknown, root: JsonObject) {
  const all = shapesOf(schema, root);
  const shapes = all.filter(({ type }) => type !== 'null');
  const [first = {}, ...others] = shapes;
  return { shapes: [first, ...others] as const, nullable: shapes.length < all.length };
}

export function choicesOf(shape: JsonObject): unknown[] | null {
  return valuesOf(shape) ?? (shape.type === 'boolean' ? [true, false] : null);
}

/** `json` is for what a form cannot lay out: maps, tuples and values of any type. */
export function kindOf(shape: JsonObject): FieldKind {
  const { type, items, prefixItems, additionalProperties } = shape;
  if (choicesOf(shape)) return 'choice';
  if (type === 'string') return 'text';
  if (type === 'number' || type === 'integer') return 'number';
  if (type === 'array') return isJsonObject(items) && !prefixItems ? 'list' : 'json';
  const isLaidOut = propertiesOf(shape).size > 0 || additionalProperties === false;
  return typeCovers(type, 'object') && isLaidOut ? 'object' : 'json';
}

/** Whether the shape's own control can show this value as it is. */
export function canShow(shape: JsonObject, value: unknown): boolean {
  if (value === undefined) return true;
  const shows: Record<FieldKind, boolean> = {
    choice: choicesOf(shape)?.some((choice) => isSameJson(choice, value)) ?? false,
    text: typeof value === 'string',
    // Text that is no number stays as text, and is marked.
    number: typeof value === 'number' || typeof value === 'string',
    object: isJsonObject(value),
    list: Array.isArray(value),
    json: true,
  };
  return shows[kindOf(shape)];
}

/** The properties that have only one value, and so tell an object from its alternatives. */
function tagsOf(shape: JsonObject, root: JsonObject): [string, unknown][] {
  return [...propertiesOf(shape)].flatMap(([name, schema]): [string, unknown][] => {
    const values = shapesOf(schema, root).map(valuesOf);
    return values.length === 1 && values[0]?.length === 1 ? [[name, values[0][0]]] : [];
  });
}

function fit(shape: JsonObject, value: unknown, root: JsonObject): number {
  if (!canShow(shape, value) || !typeCovers(shape.type, typeOfValue(value))) return -Infinity;
  if (!isJsonObject(value)) return kindOf(shape) === 'json' ? 0 : 1;
  if (tagsOf(shape, root).some(([name, tag]) => !isSameJson(value[name] ?? tag, tag))) return -1;
  const properties = propertiesOf(shape);
  return Object.keys(value).filter((name) => properties.has(name)).length;
}

/** The index of the alternative that a value belongs to. `preferred` wins a tie. */
export function shapeIndexFor(
  shapes: readonly JsonObject[],
  value: unknown,
  root: JsonObject,
  preferred: number,
): number {
  if (value === undefined || value === null) return preferred;
  const fits = shapes.map((shape) => fit(shape, value, root));
  const best = Math.max(...fits);
  return fits[preferred] === best ? preferred : fits.indexOf(best);
}

export function shapeLabel(shape: JsonObject, root: JsonObject): string {
  const [tag] = tagsOf(shape, root);
  const names = [...propertiesOf(shape).keys()];
  if (tag) return clip(`${tag[0]}: ${JSON.stringify(tag[1])}`, LABEL_LENGTH);
  if (names.length > 0) return clip(`{ ${names.join(', ')} }`, LABEL_LENGTH);
  return valuesOf(shape) ? 'one of a list' : String(shape.type ?? 'any');
}

/**
 * When no alternative holds, the validator gives the complaints of them all. These are the ones
 * that can be about this shape. `depth` is the length of the field's path.
 */
export function violationsOfShape(
  violations: readonly Violation[],
  depth: number,
  shape: JsonObject,
  root: JsonObject,
): readonly Violation[] {
  const properties = propertiesOf(shape);
  const tags = new Map(tagsOf(shape, root));
  const inner = violations.filter(({ path, keyword }) => {
    if (path.length !== depth + 1) return path.length > depth;
    const name = String(path[depth]);
    if (keyword === 'required') return listOf(shape.required).includes(name);
    if (keyword === 'additionalProperties') return !properties.has(name);
    return !tags.has(name);
  });
  const distinct = new Map(inner.map((violation) => [JSON.stringify(violation), violation]));
  return inner.length > 0 ? [...distinct.values()] : violations;
}

/** What a field holds before anything is typed. An optional one holds only its default. */
export function initialValue(
  shape: JsonObject,
  root: JsonObject,
  required: boolean,
  budget = { objects: MAX_INITIAL_OBJECTS },
): unknown {
  // Python servers give a null default to whatever is optional, even where null is not allowed.
  if (shape.default !== undefined && shape.default !== null) return shape.default;
  if (!required) return undefined;
  const kind = kindOf(shape);
  const choices = choicesOf(shape);
  if (choices?.length === 1) return choices[0];
  if (shape.type === 'array') return [];
  if (kind !== 'object') return shape.type === 'object' ? {} : undefined;
  if (budget.objects-- <= 0) return undefined;
  const entries = [...propertiesOf(shape)].map(([name, schema]) => {
    const isRequired = listOf(shape.required).includes(name);
    return [name, initialValue(fieldShapes(schema, root).shapes[0], root, isRequired, budget)];
  });
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

export function initialArguments(schema: JsonObject): JsonObject {
  const value = initialValue(fieldShapes(schema, schema).shapes[0], schema, true);
  return isJsonObject(value) ? value : {};
}

/** Past 2^53 a whole number would be sent with other digits than were typed. */
const losesDigits = (number: number) =>
  !Number.isSafeInteger(number) && Math.abs(number) >= 2 ** 53;

/** Text that is no number, or none that can be sent exactly, stays text. */
export function readNumber(text: string): number | string | undefined {
  if (text.trim() === '') return undefined;
  const number = /^\s*[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?\s*$/i.test(text) ? Number(text) : NaN;
  return Number.isNaN(number) || losesDigits(number) ? text : number;
}

export function readJson(text: string): unknown {
  if (text.trim() === '') return undefined;
  return JSON.parse(text, (_key, value: unknown) => {
    if (typeof value !== 'number' || !losesDigits(value)) return value;
    throw new Error(`A number near ${value} is too large to send exactly.`);
  });
}
