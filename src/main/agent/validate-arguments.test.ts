import { expect, test } from 'vitest';
import { validateArguments } from './validate-arguments.ts';

const complaints = (schema: object, args: object) =>
  validateArguments({ ...schema }, { ...args }).violations.map(({ path, message }) => [
    path,
    message,
  ]);

test('places each violation, and says what would be right', () => {
  const schema = {
    type: 'object',
    properties: {
      units: { enum: ['celsius', 'fahrenheit'] },
      'a/b': { type: 'array', items: { $ref: '#/$defs/stop' } },
      days: { anyOf: [{ type: 'integer' }, { type: 'null' }] },
    },
    required: ['city', 'constructor'],
    additionalProperties: false,
    $defs: { stop: { type: 'object', properties: { 0: { type: 'number' } } } },
  };
  expect(
    complaints(schema, { units: 'kelvin', 'a/b': [{}, { 0: '1' }], days: 'two', extra: 1 }),
  ).toEqual([
    [['city'], 'is required'],
    [['constructor'], 'is required'],
    [['extra'], 'is not in the schema'],
    [['units'], 'must be one of ["celsius","fahrenheit"]'],
    [['a/b', 1, '0'], 'must be number, not string'],
    [['days'], 'must be integer, not string; or must be null, not string'],
  ]);
});

test.each([
  ['2020-12, the default', { prefixItems: [{ type: 'number' }] }, undefined],
  ['draft-07', { items: [{ type: 'number' }] }, 'http://json-schema.org/draft-07/schema#'],
  ['draft-07 that does not say so', { items: [{ type: 'number' }] }, undefined],
])('reads a tuple in %s', (_dialect, pair, $schema) => {
  expect(complaints({ $schema, properties: { pair } }, { pair: ['x', 'y'] })).toEqual([
    [['pair', 0], 'must be number, not string'],
  ]);
});

test('takes a pattern that Unicode mode refuses', () => {
  const schema = { properties: { code: { type: 'string', pattern: '^[a-z]\\_\\d$' } } };
  expect(complaints(schema, { code: 'a_1' })).toEqual([]);
  expect(complaints(schema, { code: 'a-1' })).toHaveLength(1);
});

test('neither fills in defaults nor converts', () => {
  const args = { count: '3' };
  const schema = { properties: { count: { type: 'number' }, units: { default: 'celsius' } } };
  expect(validateArguments(schema, args).violations).toHaveLength(1);
  expect(args).toEqual({ count: '3' });
});

test('says so when a schema cannot be used, and fetches nothing', () => {
  const schema = { properties: { city: { $ref: 'https://example.invalid/city.json' } } };
  expect(validateArguments(schema, { city: 1 })).toEqual({
    violations: [],
    schemaProblem: expect.stringContaining('city.json'),
  });
});

test('gives up on a pattern that would never finish', () => {
  const schema = { properties: { word: { type: 'string', pattern: '^(a+)+$' } } };
  expect(validateArguments(schema, { word: 'b' }).violations).toHaveLength(1);
  expect(validateArguments(schema, { word: `${'a'.repeat(60)}!` })).toEqual({
    violations: [],
    schemaProblem: 'it takes more than a second to check',
  });
});
