import { expect, test } from 'vitest';
import { excerptOf } from './excerpt.ts';

test('a text that nearly fits is kept whole', () => {
  expect(excerptOf('a\nb\nc', 2)).toBe('a\nb\nc');
  expect(excerptOf('', 2)).toBe('');
});

test('many lines are cut at the end of one', () => {
  expect(excerptOf('a\nb\nc\nd\ne', 2)).toBe('a\nb');
});

test('one long line is cut, but never inside a character', () => {
  expect(excerptOf('x'.repeat(5_000_000), 2)).toBe('x'.repeat(160));
  expect(excerptOf(`x${'😀'.repeat(500)}`, 1)).toBe(`x${'😀'.repeat(39)}`);
});
