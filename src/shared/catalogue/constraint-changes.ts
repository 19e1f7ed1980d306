import { numberOf, type JsonObject } from '../json.ts';
import { clip } from '../text.ts';
import { canonicalJson, isSameJson } from './canonical-json.ts';
import { valuesOf } from './schema-shapes.ts';

const VALUE_LENGTH = 80;

export interface Difference {
  message: string;
  breaking: boolean;
}

/** Each with the value that limits nothing. */
const BOUNDS = Object.entries({
  minimum: -Infinity,
  exclusiveMinimum: -Infinity,
  minLength: 0,
  minItems: 0,
  minProperties: 0,
  maximum: Infinity,
  exclusiveMaximum: Infinity,
  maxLength: Infinity,
  maxItems: Infinity,
  maxProperties: Infinity,
});

/** Whether one of these takes all that another did cannot be told in general, so a new one breaks. */
const RULES = [
  '$ref',
  'allOf',
  'anyOf',
  'oneOf',
  'pattern',
  'format',
  'multipleOf',
  'uniqueItems',
  'contains',
  'minContains',
  'maxContains',
  'propertyNames',
  'patternProperties',
  'dependencies',
  'dependentRequired',
  'dependentSchemas',
  'unevaluatedItems',
  'unevaluatedProperties',
  'not',
  'if',
  'then',
  'else',
];

const shown = (value: unknown) => clip(JSON.stringify(value), VALUE_LENGTH);

function wording(keyword: string, before: unknown, after: unknown): string {
  if (after === undefined) return `no longer has ${keyword} ${shown(before)}`;
  if (before === undefined) return `now has ${keyword} ${shown(after)}`;
  return `has ${keyword} ${shown(after)} instead of ${shown(before)}`;
}

function valueChanges(before: JsonObject, after: JsonObject): Difference[] {
  const [was, is] = [before, after].map((shape) => valuesOf(shape)?.map(canonicalJson));
  const list = (values: string[]) => clip(values.join(', '), VALUE_LENGTH);
  if (!is) return was ? [{ message: `is no longer limited to ${list(was)}`, breaking: false }] : [];
  if (!was) return [{ message: `now takes only ${list(is)}`, breaking: true }];
  const [old, fresh] = [new Set(was), new Set(is)];
  const gone = was.filter((value) => !fresh.has(value));
  const gained = is.filter((value) => !old.has(value));
  return [
    ...(gone.length > 0 ? [{ message: `no longer takes ${list(gone)}`, breaking: true }] : []),
    ...(gained.length > 0 ? [{ message: `now also takes ${list(gained)}`, breaking: false }] : []),
  ];
}

/** How the limits on one value changed, leaving its properties and items aside. */
export function constraintChanges(before: JsonObject, after: JsonObject): Difference[] {
  const change = (keyword: string, breaking: boolean) =>
    isSameJson(before[keyword], after[keyword])
      ? []
      : [{ message: wording(keyword, before[keyword], after[keyword]), breaking }];
  const isTighter = (keyword: string, none: number) => {
    const [was, is] = [numberOf(before[keyword] ?? none), numberOf(after[keyword] ?? none)];
    return none === Infinity ? is < was : is > was;
  };
  const isRuled = (keyword: string) =>
    after[keyword] !== undefined && !(keyword === 'uniqueItems' && after[keyword] === false);
  return [
    ...valueChanges(before, after),
    ...BOUNDS.flatMap(([keyword, none]) => change(keyword, isTighter(keyword, none))),
    ...RULES.flatMap((keyword) => change(keyword, isRuled(keyword))),
    ...change('default', false),
  ];
}
