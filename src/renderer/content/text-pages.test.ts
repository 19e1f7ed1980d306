import { expect, test } from 'vitest';
import { findAfter, pageStarts } from './text-pages.ts';

const pagesOf = (text: string) =>
  pageStarts(text).map((at, page, all) => text.slice(at, all[page + 1]));

test('pages hold all of a text, and split neither a character nor a short line', () => {
  const [faces, lines] = [`a${'😀'.repeat(120_000)}`, 'a line\n'.repeat(40_000)];
  for (const text of [faces, lines]) expect(pagesOf(text).join('') === text).toBe(true);
  expect(pagesOf(faces).map((page) => page.isWellFormed())).toEqual([true, true, true]);
  expect(pagesOf(lines).map((page) => page.at(-1))).toEqual(['\n', '\n', '\n']);
});

test('a search goes on from the last match, and round at the end', () => {
  expect([-1, 0, 4].map((from) => findAfter('one one', 'one', from))).toEqual([0, 4, 0]);
  expect(findAfter('one', 'two', -1)).toBe(-1);
});
