import { expect, test } from 'vitest';
import { evaluate } from './arithmetic.ts';

test.each([
  ['2 + 3 * 4', 14],
  ['(2 + 3) * 4', 20],
  ['10 - 4 - 3', 3],
  ['8 / 4 / 2', 1],
  ['2 ^ 3 ^ 2', 512],
  ['-2 ** 2', -4],
  ['2 ^ -1', 0.5],
  ['0.1 + 0.2', 0.3],
  ['15% of 80', 12],
  ['1,200 × 3 ÷ 4', 900],
  ['1e3 + .5', 1000.5],
  ['9007199254740991 - 1', 9007199254740990],
])('%s is %d', (expression, value) => {
  expect(evaluate(expression)).toBe(value);
});

test.each([
  ['', 'Expected a number but found the end'],
  ['(1 + 2', 'Expected ")"'],
  ['10 % 3', 'Expected an operator but found "3" at character 6'],
  ['1,5', 'found ","'],
  ['Math.PI', 'found "Math"'],
  ['1 / (2 - 2)', 'divide by zero'],
  ['9 ^ 9 ^ 9', 'too large'],
  ['(-1) ^ 0.5', 'not a real number'],
  ['('.repeat(60), 'levels deep'],
  ['-'.repeat(60), 'levels deep'],
  ['1'.repeat(1001), 'longer than'],
])('bad expression %# is refused', (expression, message) => {
  expect(() => evaluate(expression)).toThrow(message);
});
