import { globSync, readFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { installPath } from '../../../src/main/install-paths.ts';

const FENCE = /^```(\w*)\n([\s\S]*?)^```$/gm;

export interface Page {
  /** From the project's root, with forward slashes. */
  path: string;
  prose: string;
  shellLines: string[];
}

export function readPage(path: string): Page {
  const text = readFileSync(join(installPath(), path), 'utf8').replaceAll('\r\n', '\n');
  const shellLines = [...text.matchAll(FENCE)]
    .filter(([, language]) => language === 'sh')
    .flatMap(([, , code = '']) => code.trim().split('\n'));
  return { path, prose: text.replace(FENCE, ''), shellLines };
}

export const PAGES = globSync(['README.md', 'docs/**/*.md'], { cwd: installPath() })
  .map((path) => readPage(path.replaceAll(sep, '/')))
  .toSorted((a, b) => a.path.localeCompare(b.path));
