import { existsSync } from 'node:fs';
import { posix } from 'node:path';
import { expect, test } from 'vitest';
import { installPath } from '../../src/main/install-paths.ts';
import { PAGES, readPage, type Page } from './testing/pages.ts';

/** As GitHub makes them. */
const anchorsOf = ({ prose }: Page) =>
  [...prose.matchAll(/^#+ (.+)$/gm)].map(([, heading = '']) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );

const linksOf = ({ path, prose }: Page) =>
  [...prose.matchAll(/(?:\]\(|(?:src|srcset)=")(?!\w+:)([^)"#\s]*)(?:#([^)\s]+))?/g)].map(
    ([, target, anchor]) => ({
      file: target ? posix.join(posix.dirname(path), target) : path,
      anchor,
    }),
  );

test.each(PAGES)('every link of $path leads somewhere', (page) => {
  const broken = linksOf(page).filter(
    ({ file, anchor }) =>
      !existsSync(installPath(file)) || (anchor && !anchorsOf(readPage(file)).includes(anchor)),
  );
  expect(broken).toEqual([]);
});

test('every page is listed in the README or the reference', () => {
  const indexes = PAGES.filter(({ path }) => path.endsWith('README.md'));
  const listed = new Set(['README.md', ...indexes.flatMap(linksOf).map(({ file }) => file)]);
  expect(PAGES.map(({ path }) => path).filter((path) => !listed.has(path))).toEqual([]);
});
