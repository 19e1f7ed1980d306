import { Ajv2020 } from 'ajv/dist/2020.js';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import type { JsonObject } from '../json.ts';
import type { ToolDefinition } from '../trace/tool.ts';
import { schemaChanges } from './schema-changes.ts';

const object = (properties: JsonObject, rest: JsonObject = {}) => ({
  type: 'object',
  properties,
  ...rest,
});
const TEXT = { type: 'string' };

/** A breaking change starts with an exclamation mark. */
function told(before: Partial<ToolDefinition>, after: Partial<ToolDefinition>): string[] {
  const base = { name: 'tool', inputSchema: {} };
  return schemaChanges({ ...base, ...before }, { ...base, ...after }).map(
    ({ place, message, breaking }) => `${breaking ? '!' : ''}${place} ${message}`.trim(),
  );
}
const ofInputs = (before: JsonObject, after: JsonObject) =>
  told({ inputSchema: before }, { inputSchema: after });

test.each<[unknown, unknown, string[]]>([
  [TEXT, { ...TEXT, description: 'Words', title: 'A' }, []],
  [TEXT, { type: 'integer' }, ['!a takes integer instead of string']],
  [{ type: 'integer' }, { type: 'number' }, ['a now takes number, not only integer']],
  [{ type: 'number' }, { type: 'integer' }, ['!a takes integer instead of number']],
  [{ type: ['string', 'null'] }, { anyOf: [{ type: 'null' }, TEXT] }, []],
  [{ type: ['string', 'null'] }, TEXT, ['!a no longer takes null']],
  [TEXT, { type: ['string', 'null'] }, ['a now also takes null']],
  [{ enum: ['c', 'f'] }, { enum: ['k', 'c'] }, ['!a no longer takes "f"', 'a now also takes "k"']],
  [{ enum: ['c', 'f'] }, { ...TEXT, oneOf: [{ const: 'f' }, { const: 'c' }] }, []],
  [TEXT, { ...TEXT, enum: ['c'] }, ['!a now takes only "c"']],
  [{ maximum: 10 }, { maximum: 5 }, ['!a has maximum 5 instead of 10']],
  [{ minLength: 3 }, {}, ['a no longer has minLength 3']],
  [TEXT, { ...TEXT, pattern: '^x' }, ['!a now has pattern "^x"']],
  [{ default: 1 }, { default: 2 }, ['a has default 2 instead of 1']],
  [{ items: object({ b: TEXT }) }, { items: object({}) }, ['!a[].b was removed']],
  [{ prefixItems: [TEXT] }, { items: [TEXT, false] }, ['!a[1] no longer takes any value']],
  [{}, { additionalProperties: false }, ['!a no longer takes other properties']],
  [{ allOf: [object({ b: TEXT }), object({ c: TEXT })] }, object({ c: TEXT, b: TEXT }), []],
])('%j to %j', (before, after, expected) => {
  expect(ofInputs(object({ a: before }), object({ a: after }))).toEqual(expected);
});

test('parameters that come, go and change duty, whatever their names', () => {
  const before = object({ gone: TEXT, firm: TEXT, loose: TEXT }, { required: ['loose'] });
  const properties = { firm: TEXT, loose: TEXT, constructor: TEXT, ['__proto__']: TEXT };
  expect(ofInputs(before, object(properties, { required: ['firm', '__proto__'] }))).toEqual([
    '!gone was removed',
    '!firm is now required',
    '!__proto__ is new and required',
    'loose is now optional',
    'constructor is new',
  ]);
});

test('follows references, recursive and fanning out', () => {
  const tree = (label: JsonObject) => ({
    ...object({ root: { $ref: '#/$defs/node' } }),
    $defs: {
      node: object({ label, children: { type: 'array', items: { $ref: '#/$defs/node' } } }),
    },
  });
  expect(ofInputs(tree(TEXT), tree({ type: 'integer' }))).toEqual([
    '!root.label takes integer instead of string',
  ]);
  const inline = object({ a: TEXT });
  expect(ofInputs(inline, object({ a: { $ref: '#/$defs/a' } }, { $defs: { a: TEXT } }))).toEqual(
    [],
  );

  const fan = (leaf: JsonObject) => {
    const levels = Array.from({ length: 30 }, (_, level) => {
      const next = { $ref: `#/$defs/${level + 1}` };
      return object({ left: next, right: next });
    });
    return { $ref: '#/$defs/0', $defs: { ...[...levels, leaf] } };
  };
  expect(ofInputs(fan(TEXT), fan({ type: 'null' }))).toHaveLength(100);
});

test('a result breaks by losing or loosening a field', () => {
  const before = object({ gone: TEXT, loose: TEXT, firm: { type: 'number' } });
  const after = object({ loose: { type: ['string', 'null'] }, firm: { type: 'number' }, b: TEXT });
  expect(told({ outputSchema: before }, { outputSchema: after }).toSorted()).toEqual([
    '!result.gone was removed',
    '!result.loose can be absent or hold new values',
    'result.b is new',
  ]);
});

test('changed annotations are told', () => {
  expect(told({ annotations: { readOnlyHint: true } }, {})).toContain(
    'The tool is now destructive',
  );
});

test('with no breaking change, every call that was valid still is', async () => {
  const leaf = fc.record(
    {
      type: fc.constantFrom('string', 'integer', 'number', ['string', 'null']),
      enum: fc.subarray(['a', 'bb', 1, null], { minLength: 1 }),
      maximum: fc.nat(2),
      minLength: fc.nat(2),
    },
    { requiredKeys: [] },
  );
  const union = fc.record({ anyOf: fc.array(leaf, { minLength: 1, maxLength: 3 }) });
  const schema = fc.oneof(leaf, union, fc.record({ type: fc.constant('array'), items: leaf }));
  const scalars = ['', 'a', 'bb', 0, 1, 1.5, 3, null, true];
  const values = [...scalars, ...scalars.map((scalar) => [scalar])];
  const ajv = new Ajv2020({ strict: false });
  let compatible = 0;
  await fc.assert(
    fc.property(schema, schema, (before, after) => {
      if (ofInputs(object({ a: before }), object({ a: after })).some((line) => line[0] === '!'))
        return;
      compatible++;
      const refused = values.filter(
        (value) => ajv.validate(before, value) && !ajv.validate(after, value),
      );
      expect(refused).toEqual([]);
    }),
    { seed: 7, numRuns: 1500 },
  );
  expect(compatible).toBeGreaterThan(50);
});
