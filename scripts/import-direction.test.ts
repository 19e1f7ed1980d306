import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { root } from '../bin/launcher/paths.js';
import { packageProgram } from '../bin/launcher/programs.js';

/** Lints one file with the project's own settings. */
function lint(path: string, code: string) {
  const folder = mkdtempSync(join(tmpdir(), 'loopscope-lint-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  cpSync(join(root, '.oxlintrc.json'), join(folder, '.oxlintrc.json'));
  mkdirSync(dirname(join(folder, path)), { recursive: true });
  writeFileSync(join(folder, path), code);
  const [node, ...oxlint] = packageProgram('oxlint');
  return spawnSync(node, [...oxlint, '--format=unix'], { cwd: folder, encoding: 'utf8' });
}

const importing = (source: string) => `import { thing } from '${source}';\nthing();\n`;

test.each([
  ['src/renderer/graph/a.tsx', '../../main/store/store.ts'],
  ['src/renderer/a.ts', 'node:fs'],
  ['src/renderer/a.ts', 'electron'],
  ['src/shared/trace/a.ts', '../../main/store/store.ts'],
  ['src/shared/a.ts', '../renderer/app.tsx'],
  ['src/shared/a.ts', 'node:crypto'],
  ['src/shared/a.ts', 'path'],
  ['src/shared/a.ts', 'electron'],
  ['src/shared/a.test.ts', '../main/store/store.ts'],
  ['src/main/cli/a.ts', '../../renderer/app.tsx'],
  ['src/main/cli/a.ts', 'electron'],
  ['src/main/cli/a.ts', 'electron/main'],
  ['src/main/cli/a.ts', '../desktop/window.ts'],
  ['src/main/desktop/a.ts', '../../renderer/app.tsx'],
  ['scripts/a.ts', 'electron'],
])('%s may not import %s', (path, source) => {
  const { status, stdout } = lint(path, importing(source));
  expect(stdout).toMatch(/no-restricted-imports|no-nodejs-modules/);
  expect(status).toBe(1);
});

test.each([
  "export * from '../main/a.ts';",
  "export const a = import('../main/a.ts');",
  "import type { A } from '../main/a.ts';\nexport type B = A[];",
])('the rule also sees %j', (code) => {
  expect(lint('src/renderer/a.ts', code).stdout).toContain('no-restricted-imports');
});

test.each([
  ['src/renderer/graph/a.tsx', '../../shared/trace/fold.ts'],
  ['src/main/cli/a.ts', '../../shared/errors.ts'],
  ['src/main/cli/a.ts', './main.ts'],
  ['src/main/cli/a.ts', 'node:fs'],
  ['src/main/desktop/a.ts', 'electron'],
  ['src/shared/a.test.ts', 'node:fs'],
])('%s may import %s', (path, source) => {
  expect(lint(path, importing(source)).status).toBe(0);
});

test.each([
  ['no-explicit-any', 'src/main/a.test.ts', 'export const a: any = 1;'],
  [
    'rules-of-hooks',
    'src/renderer/a.tsx',
    "import { useId } from 'react';\nexport function A({ b }) { if (b) useId(); return null; }",
  ],
])('%s is on', (rule, path, code) => {
  expect(lint(path, code).stdout).toContain(rule);
});
