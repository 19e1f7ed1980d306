import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import type { JsonObject } from '../../shared/json.ts';
import { describeSchema, rootPlace, type SchemaPlace } from './schema-node.ts';

function outline(root: JsonObject, place: SchemaPlace = rootPlace(root), indent = ''): string[] {
  const { type, description, values, facts, children } = describeSchema(place, root);
  const words = [place.label, type, place.required && 'required', description, ...values, ...facts];
  return [
    indent + words.filter(Boolean).join('; '),
    ...children.flatMap((child) => outline(root, child, `${indent}  `)),
  ];
}

test('shows types, what is required, enums, defaults and constraints', () => {
  const properties = {
    city: { type: 'string', description: 'A city.', minLength: 1, pattern: '^\\w' },
    unit: { enum: ['c', null], default: 'c' },
    tags: { type: 'array', items: { type: 'string' }, maxItems: 3 },
    days: { type: ['integer', 'null'], exclusiveMinimum: 0, 'x-unit': { of: 'day' } },
  };
  expect(
    outline({
      type: 'object',
      properties,
      required: ['city', 'toString'],
      additionalProperties: false,
    }),
  ).toEqual([
    'object; no other properties',
    '  city; string; required; A city.; length ≥ 1; pattern ^\\w',
    '  unit; enum; "c"; null; default "c"',
    '  tags; string[]; items ≤ 3',
    '  days; integer | null; > 0; x-unit {"of":"day"}',
    '  toString; any; required',
  ]);
});

test('a union of bare types takes one line, and any other lists its options', () => {
  expect(outline({ anyOf: [{ type: 'string' }, { type: 'null' }] })).toEqual(['string | null']);
  expect(
    outline({ oneOf: [{ const: 1 }, { type: 'array', items: { enum: [2] } }, false] }),
  ).toEqual([
    'one of',
    '  option 1; any; const 1',
    '  option 2; array',
    '    each item; enum; 2',
    '  option 3; never',
  ]);
});

test('follows local references, and stops at a cycle or one that leads elsewhere', () => {
  const node = {
    type: 'object',
    description: 'Any node.',
    properties: { next: { $ref: '#/$defs/a~1b' } },
  };
  const properties = {
    head: { $ref: '#/$defs/a~1b', description: 'The first.' },
    self: { $ref: '#' },
    loop: { $ref: '#/$defs/loop' },
    lost: { $ref: '#/$defs/100%' },
    far: { $ref: 'other.json#/a' },
  };
  expect(
    outline({ type: 'object', properties, $defs: { 'a/b': node, loop: { $ref: '#/$defs/loop' } } }),
  ).toEqual([
    'object',
    '  head; object; The first.',
    '    next; recursive; $ref #/$defs/a~1b',
    '  self; recursive; $ref #',
    '  loop; recursive; $ref #/$defs/loop',
    '  lost; any; $ref #/$defs/100%',
    '  far; any; $ref other.json#/a',
  ]);
});

test('a keyword of the wrong shape is shown as it is', () => {
  expect(outline({ type: 7, required: true, properties: [] })).toEqual([
    'any; type 7; required true; properties []',
  ]);
});

test('any value under any keyword can be described', async () => {
  const keyword = fc.constantFrom(
    'type',
    '$ref',
    'items',
    'enum',
    'anyOf',
    'required',
    'properties',
  );
  await fc.assert(
    fc.property(fc.dictionary(keyword, fc.jsonValue()), (schema) => outline(schema).length > 0),
    { seed: 1 },
  );
});
