import { isJsonObject } from '../json.ts';
import type { Problem } from './finding.ts';
import {
  COMBINATORS,
  hasType,
  keywordsAmong,
  pathOf,
  propertyName,
  requiredNames,
  type SchemaSpot,
  type WalkedSchema,
} from './schema-walk.ts';
import { listOf, placeOf, quoted } from './wording.ts';

// docs/reference/lint.md has the source of each rule.

const ANTHROPIC_PROPERTY_NAME = /^[\w.-]{1,64}$/;
const BORROWS_PROPERTIES = [...COMBINATORS, '$ref', 'patternProperties', 'if'];
const NOT_IN_STRICT_MODE = [
  'oneOf',
  'not',
  'if',
  'patternProperties',
  'uniqueItems',
  'prefixItems',
];
const ALSO_NOT_IN_STRICT_MODE = [
  'contains',
  'dependencies',
  'dependentRequired',
  'dependentSchemas',
  'minProperties',
  'maxProperties',
  'propertyNames',
  'unevaluatedItems',
  'unevaluatedProperties',
];

function at(spot: SchemaSpot) {
  const path = pathOf(spot);
  return { path, place: placeOf(path) };
}

export function* rootKeywords({ root }: WalkedSchema): Iterable<Problem> {
  for (const keyword of keywordsAmong(root.schema, [...COMBINATORS, 'enum', 'not'])) {
    const refusers = COMBINATORS.includes(keyword)
      ? 'OpenAI and Anthropic refuse'
      : 'OpenAI refuses';
    yield {
      code: 'root-combinator',
      severity: 'error',
      message: `${refusers} ${keyword} at the root of the schema.`,
      fix: 'List every parameter under "properties", and say in the descriptions which go together.',
      path: pathOf(root, keyword),
    };
  }
}

export function* arraysWithoutItems({ spots }: WalkedSchema): Iterable<Problem> {
  for (const spot of spots) {
    if (!hasType(spot.schema, 'array') || spot.schema.items !== undefined) continue;
    const { path, place } = at(spot);
    yield {
      code: 'array-without-items',
      severity: 'error',
      message: `OpenAI refuses the array at ${place}, because it has no "items".`,
      fix: 'Say what the array holds, such as "items": {"type": "string"}.',
      path,
    };
  }
}

export function* objectsWithoutProperties({ root, spots }: WalkedSchema): Iterable<Problem> {
  const code = 'object-without-properties';
  for (const spot of spots) {
    const { schema } = spot;
    if (!hasType(schema, 'object') || schema.properties !== undefined) continue;
    if (spot === root) {
      yield {
        code,
        severity: 'error',
        message:
          'OpenAI refuses the object at the root of the schema, because it has no "properties".',
        fix: 'Add "properties": {}, even if the tool takes nothing.',
        path: pathOf(root),
      };
    } else if (
      !spot.isRefinement &&
      keywordsAmong(schema, [...BORROWS_PROPERTIES, 'additionalProperties']).length === 0
    ) {
      const { path, place } = at(spot);
      yield {
        code,
        severity: 'warning',
        message: `The object at ${place} has no "properties", so the model must guess its keys and OpenAI's strict mode cannot express it.`,
        fix: 'List its properties. If any key will do, say so with "additionalProperties".',
        path,
      };
    }
  }
}

export function* propertyNames({ root, spots }: WalkedSchema): Iterable<Problem> {
  for (const spot of spots) {
    const name = propertyName(spot);
    if (name === null || ANTHROPIC_PROPERTY_NAME.test(name)) continue;
    const { path, place } = at(spot);
    // The refusals on record all name a top-level property.
    const isTopLevel = spot.parent === root;
    yield {
      code: 'property-name',
      severity: isTopLevel ? 'error' : 'warning',
      message: `Anthropic ${isTopLevel ? 'refuses' : 'may refuse'} the property name ${quoted(name)} at ${place}.`,
      fix: 'Rename it, with 1 to 64 ASCII letters, digits, underscores, dots or hyphens.',
      path,
    };
  }
}

export function* undeclaredRequired({ spots }: WalkedSchema): Iterable<Problem> {
  for (const spot of spots) {
    const { properties = {} } = spot.schema;
    const isBranch = COMBINATORS.includes(String(spot.steps[0]));
    const mayBeElsewhere =
      spot.isRefinement || isBranch || keywordsAmong(spot.schema, BORROWS_PROPERTIES).length > 0;
    if (mayBeElsewhere || !isJsonObject(properties)) continue;
    const absent = requiredNames(spot.schema).filter((name) => !Object.hasOwn(properties, name));
    if (absent.length === 0) continue;
    yield {
      code: 'required-not-declared',
      severity: 'error',
      message: `Gemini refuses the object at ${at(spot).place}, because it requires ${listOf(absent.map(quoted))}, which "properties" lacks.`,
      fix: 'Correct the spelling, declare the property, or take it out of "required".',
      path: pathOf(spot, 'required'),
    };
  }
}

export function* references({ spots, resolve }: WalkedSchema): Iterable<Problem> {
  const [first, ...others] = spots.filter(
    ({ schema: { $ref } }) => typeof $ref === 'string' && resolve($ref) !== undefined,
  );
  if (!first) return;
  const more = others.length > 0 ? ` (and ${others.length.toLocaleString('en-US')} more)` : '';
  yield {
    code: 'schema-ref',
    severity: 'warning',
    message: `Gemini, on some routes, refuses the $ref at ${at(first).place}${more}.`,
    fix: 'Write each definition out where it is used. Cut a recursive one off at a fixed depth.',
    path: pathOf(first, '$ref'),
  };
}

/** For a tool that leaves `strict` unset, which OpenAI's Responses API takes as a yes. */
export function* strictModeNote({ root, spots }: WalkedSchema): Iterable<Problem> {
  for (const spot of spots) {
    const keywords = keywordsAmong(spot.schema, NOT_IN_STRICT_MODE).filter(
      (keyword) => spot !== root || !['oneOf', 'not'].includes(keyword),
    );
    if (keywords.length === 0) continue;
    const { path, place } = at(spot);
    yield {
      code: 'strict-mode',
      severity: 'info',
      message: `OpenAI's strict mode, the default of its Responses API, cannot express ${listOf(keywords)} at ${place}.`,
      fix: `Send the tool with "strict": false, or ${keywords.includes('oneOf') ? 'use anyOf' : 'state the rule in the description'} instead.`,
      path,
    };
    return;
  }
}

export function* strictMode({ spots }: WalkedSchema): Iterable<Problem> {
  for (const spot of spots) {
    const { schema } = spot;
    const refusal = (what: string, fix: string): Problem => {
      const { path, place } = at(spot);
      const message = `OpenAI's strict mode refuses ${what} at ${place}.`;
      return { code: 'strict-mode', severity: 'error', message, fix, path };
    };
    const keywords = keywordsAmong(schema, [...NOT_IN_STRICT_MODE, ...ALSO_NOT_IN_STRICT_MODE]);
    if (keywords.length > 0) {
      yield refusal(listOf(keywords), 'Use anyOf for oneOf, and state other rules in words.');
    }
    if (Array.isArray(schema.items)) yield refusal('a tuple', 'Give "items" one schema.');
    if (typeof spot.value === 'boolean' && spot.steps[0] !== 'additionalProperties') {
      yield refusal(`the schema ${spot.value}`, 'Write a schema with a type there.');
    }
    if (!hasType(schema, 'object')) continue;
    if (schema.additionalProperties !== false) {
      yield refusal('an open object', 'Add "additionalProperties": false.');
    }
    const required = new Set(requiredNames(schema));
    const optional = Object.keys(isJsonObject(schema.properties) ? schema.properties : {}).filter(
      (name) => !required.has(name),
    );
    if (optional.length > 0) {
      yield refusal(
        `the optional ${listOf(optional.map(quoted))}`,
        'Put every property in "required", and let an optional one be null.',
      );
    }
  }
}
