import { readFileSync } from 'node:fs';
import { Ajv2020 } from 'ajv/dist/2020.js';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { JsonObject } from '../json.ts';
import { checkTool, MAX_PROBLEMS_OF_A_RULE } from './check-tool.ts';
import { lintFindingSchema } from './finding.ts';
import { EXPECTATIONS } from './keywords.ts';
import { lintChecked } from './lint.ts';
import { readDefinitions } from './read-definitions.ts';
import { HOLDS_ONE } from './schema-walk.ts';
import { lintTools, CITY, codesOf, taking, tool } from './testing/tools.ts';

const CASES = readFileSync(new URL('testing/schema-cases.jsonl', import.meta.url), 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));

const PLACES: Record<string, string> = {
  'schema-array-without-items': 'properties.sites',
  'schema-top-level-anyof': 'anyOf at the root',
  'schema-ref-to-defs': 'properties.units.anyOf.1',
  'schema-dot-in-name': '"forecast.get_weather"',
  'schema-name-65-characters': 'name of 65 characters',
  'schema-object-without-properties': 'at the root',
  'schema-brackets-in-property-name': 'properties.page[size]',
};

test.each(CASES)(
  '$id names the provider and the place',
  ({ id, tool: definition, rejected_by }) => {
    const problems = lintTools([definition]).filter(({ severity }) => severity !== 'info');
    expect(problems).toMatchObject([{ message: expect.stringContaining(PLACES[id] ?? id) }]);
    for (const provider of rejected_by)
      expect(problems[0]?.message.toLowerCase()).toContain(provider);
  },
);

const parameter = (schema: JsonObject, more?: JsonObject) =>
  taking({ value: { description: 'A value.', ...schema } }, more);

test.each<[JsonObject, string[]]>([
  [{ type: ['array', 'null'] }, ['error array-without-items properties.value']],
  [
    { anyOf: [{ type: 'array', items: { type: 'array' } }] },
    ['error array-without-items properties.value.anyOf.0.items'],
  ],
  [{ type: 'array', items: true }, []],
  [{ type: 'array', items: [CITY] }, ['error invalid-schema properties.value.items']],
  [{ type: 'object' }, ['warning object-without-properties properties.value']],
  [{ type: 'object', additionalProperties: CITY }, []],
  [{ properties: { 'a b': CITY } }, ['warning property-name properties.value.properties.a b']],
  [
    { properties: { type: CITY, items: CITY, $ref: false }, default: { type: 'array' } },
    ['warning property-name properties.value.properties.$ref'],
  ],
  [{ type: 'str' }, ['error invalid-schema properties.value.type']],
  [{ type: 'string', required: true }, ['error invalid-schema properties.value.required']],
  [{ pattern: '(?P<name>a)' }, ['error invalid-schema properties.value.pattern']],
  [{ pattern: '^[\\w\\_]+$' }, []],
  [{ exclusiveMinimum: true }, ['error invalid-schema properties.value.exclusiveMinimum']],
  [{ properties: { a: 'string' } }, ['error invalid-schema properties.value.properties.a']],
  [{ minimum: 2, maximum: 1 }, ['error impossible-value properties.value']],
  [{ type: 'integer', enum: ['1'] }, ['error impossible-value properties.value']],
  [{ type: 'number', enum: [1] }, []],
  [
    { properties: { city: CITY }, required: ['toString'] },
    ['error required-not-declared properties.value.required'],
  ],
  [{ properties: { city: CITY }, anyOf: [{ required: ['city'] }] }, []],
  [{ $ref: '#/$defs/constructor' }, ['error broken-ref properties.value.$ref']],
  [{ $ref: 'https://example.com/a.json' }, ['error broken-ref properties.value.$ref']],
  [{ $ref: '#' }, ['warning schema-ref properties.value.$ref']],
  [{ oneOf: [CITY, { type: 'null' }] }, ['info strict-mode properties.value']],
])('the parameter %j gets %j', (schema, expected) => {
  const findings = lintTools([parameter(schema)]);
  expect(
    findings.map(({ severity, code, path }) => `${severity} ${code} ${path.slice(1).join('.')}`),
  ).toEqual(expected);
});

test('a tuple is valid in the dialects that have it', () => {
  const $schema = 'http://json-schema.org/draft-07/schema#';
  expect(codesOf(parameter({ type: 'array', items: [CITY] }, { $schema }))).toEqual([]);
});

test.each([{}, { type: 'string' }, { type: ['object', 'null'], properties: {} }])(
  'the root %j is refused',
  (inputSchema) => expect(codesOf(tool({ inputSchema }))).toEqual(['root-not-object']),
);

test('references resolve through escapes and anchors', () => {
  const $defs = { 'a/b c': CITY, other: { $anchor: 'place', ...CITY } };
  const definition = taking({ a: { $ref: '#/$defs/a~1b%20c' }, b: { $ref: '#place' } }, { $defs });
  expect(codesOf(definition)).toEqual(['schema-ref']);
});

test('a loop of references is an error, however long', () => {
  const size = 20_000;
  const $defs = Object.fromEntries(
    Array.from({ length: size }, (_, at) => [
      at,
      { allOf: [{ $ref: `#/$defs/${(at + 1) % size}` }] },
    ]),
  );
  const loops = lintTools([taking({}, { $defs })]).filter(({ code }) => code === 'broken-ref');
  expect(loops).toHaveLength(MAX_PROBLEMS_OF_A_RULE);
  expect(loops.at(-1)?.message).toMatch(/loop of references.* Any more are not listed\.$/);
});

test('a fault is found at any depth, and its place stays short', () => {
  let schema: JsonObject = { ...CITY, type: 'array' };
  for (let level = 0; level < 20_000; level++) {
    schema = { ...CITY, type: 'object', properties: { a: schema } };
  }
  const findings = lintTools([tool({ inputSchema: schema })]);
  expect(findings.map(({ code }) => code)).toEqual(['array-without-items', 'deep-nesting']);
  expect(findings[0]?.message.length).toBeLessThan(200);
});

describe("OpenAI's strict mode", () => {
  const messages = (inputSchema: JsonObject, strict: boolean) =>
    checkTool(tool({ inputSchema }), { strict }).problems.map(({ message }) => message);
  const tags = { ...CITY, type: 'array', items: CITY, uniqueItems: true };
  const loose = { type: 'object', properties: { city: CITY, tags }, required: ['city'] };

  test('refuses what it cannot express', () => {
    expect(messages(loose, true)).toEqual([
      "OpenAI's strict mode refuses an open object at the root of the schema.",
      'OpenAI\'s strict mode refuses the optional "tags" at the root of the schema.',
      "OpenAI's strict mode refuses uniqueItems at properties.tags.",
    ]);
  });

  test('says nothing of a strict schema, or when it is off', () => {
    expect(messages({ ...tool().inputSchema, additionalProperties: false }, true)).toEqual([]);
    expect(messages(loose, false)).toEqual([]);
  });
});

describe('on generated input', () => {
  const settings = { seed: 1, numRuns: 1500 };
  // Ajv does not compile patterns when it checks a schema, and holds `$id` to a URI's form.
  const keywords = [...EXPECTATIONS.keys(), ...HOLDS_ONE].filter(
    (keyword) => !['pattern', '$id', 'additionalItems'].includes(keyword),
  );
  const { schema } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom('string', 'array', 'object', '#', 'a', 0, 2, -1, 1.5, true, null),
      fc.array(tie('value'), { maxLength: 2 }),
      tie('schema'),
    ),
    schema: fc.dictionary(fc.constantFrom(...keywords), tie('value'), {
      maxKeys: 2,
      noNullPrototype: true,
    }),
  }));

  test('a schema is invalid exactly when the meta-schema says so', () => {
    const meta = new Ajv2020().getSchema('https://json-schema.org/draft/2020-12/schema');
    fc.assert(
      fc.property(schema, (inputSchema) => {
        const codes = codesOf(tool({ inputSchema: inputSchema as JsonObject }));
        expect(codes.includes('invalid-schema')).toBe(!meta?.(inputSchema));
      }),
      settings,
    );
  });

  test('any entry gives well-formed findings, each with a fix', () => {
    const field = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.string({ unit: 'binary' }), schema);
    const names = 'name description inputSchema parameters function annotations strict type';
    const entry = fc.oneof(field, fc.dictionary(fc.constantFrom(...names.split(' ')), field));
    fc.assert(
      fc.property(fc.array(entry, { maxLength: 3 }), (entries) => {
        const { tools, findings } = readDefinitions(entries);
        const checked = tools.map(({ definition, context }) => checkTool(definition, context));
        for (const finding of [...findings, ...lintChecked(checked)]) {
          expect(lintFindingSchema.parse(finding).fix).not.toBe('');
        }
      }),
      { ...settings, numRuns: 300 },
    );
  });
});
