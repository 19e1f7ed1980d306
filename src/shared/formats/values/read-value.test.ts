import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { MAX_DEPTH, readValue } from './read-value.ts';

function read(text: string) {
  const reading = readValue(text);
  return reading.ok
    ? { value: reading.node.value, codes: reading.notes.map((note) => note.code) }
    : reading;
}

test('reads any JSON as JSON.parse does, with no repair', async () => {
  const property = fc.property(fc.json({ stringUnit: 'binary' }), (json) => {
    const reading = readValue(json);
    expect(reading.ok && reading.node.value).toEqual(JSON.parse(json));
    expect(reading.ok && reading.notes.filter((note) => note.code !== 'imprecise-number')).toEqual(
      [],
    );
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

test.each([
  [`{'a': "it's", 'b': 'say "hi"', 'c': 'it\\'s'}`, { a: "it's", b: 'say "hi"', c: "it's" }],
  ['[True, False, None, "True"]', [true, false, null, 'True']],
  ['(1, 2,)', [1, 2]],
  ['{a: 1, /* b */ c: "//d" # e\n}', { a: 1, c: '//d' }],
  ['"""a\n"b" c"""', 'a\n"b" c'],
  ['“a”', 'a'],
  ['"\\x41\\U0001F600"', 'A😀'],
  ['"\\d+\\n"', '\\d+\n'],
  ['"C:\\new\\table"', 'C:\\new\\table'],
])('repairs %s', (text, value) => {
  expect(read(text)).toEqual({ value, codes: expect.arrayContaining(['repaired-output']) });
});

test('flags a duplicate key and an integer that changes', () => {
  expect(read('{"a": 1, "a": 2}')).toEqual({ value: { a: 2 }, codes: ['duplicate-key'] });
  expect(read('9007199254740993')).toEqual({ value: 2 ** 53, codes: ['imprecise-number'] });
  expect(read('9007199254740992')).toEqual({ value: 2 ** 53, codes: [] });
});

test('keeps __proto__ as an ordinary key', () => {
  const reading = readValue('{"__proto__": {"a": 1}}');
  expect(JSON.stringify(reading.ok && reading.node.value)).toBe('{"__proto__":{"a":1}}');
});

test.each(['{', '{"a"', '{"a":', '{"a": 1', '{"a": 1.', '{"a": -', '[1,', '"a\\', '[tru', '[/* a'])(
  'leaves %s open',
  (text) => {
    expect(read(text)).toMatchObject({ ok: false, open: true });
  },
);

test.each([
  '{"a": b}',
  '[1 2]',
  '[007]',
  '[NaN]',
  '[1e999]',
  '[,]',
  '{"a": 1]',
  '['.repeat(MAX_DEPTH * 1000),
])('refuses broken value %#', (text) => {
  expect(read(text)).toMatchObject({ ok: false, open: false });
});
