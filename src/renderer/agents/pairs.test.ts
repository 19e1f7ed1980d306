import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { nameProblem, PARAMETER_VALUES, readPairs } from './pairs.ts';

test('a parameter has the type that it seems to have', () => {
  const texts = ['0.7', '.5', 'true', 'null', 'none', '"7"', '["END"]', '1e999'];
  expect(texts.map(PARAMETER_VALUES.read)).toEqual([
    0.7,
    0.5,
    true,
    null,
    'none',
    '7',
    ['END'],
    '1e999',
  ]);
  expect(PARAMETER_VALUES.problem?.(['stop', '["END"'])).toMatch('not valid JSON');
  expect(PARAMETER_VALUES.problem?.(['stream', 'false'])).toMatch('sets stream itself');
});

test('any parameter survives being shown, on one line and with no complaint', async () => {
  const lookalike = fc.constantFrom('7', '.5', 'true', '[', '"', 'a\nb', '');
  const property = fc.property(fc.oneof(fc.jsonValue(), lookalike), (value) => {
    const text = PARAMETER_VALUES.show(value);
    expect(JSON.stringify(PARAMETER_VALUES.read(text))).toBe(JSON.stringify(value));
    expect(text).not.toContain('\n');
    expect(PARAMETER_VALUES.problem?.(['name', text])).toBeUndefined();
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test('a name that would be lost is refused, and no other', () => {
  expect(nameProblem(' ', [])).toBe('Give it a name.');
  expect(nameProblem('seed ', ['seed'])).toBe('seed is given twice.');
  expect(nameProblem('__proto__', [])).toMatch('cannot hold');
  expect(nameProblem('constructor', [])).toBeUndefined();
  expect(readPairs([['', '']], PARAMETER_VALUES)).toBeUndefined();
});
