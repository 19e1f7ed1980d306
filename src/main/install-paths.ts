import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** The core's entry points: their names in `out/core`, and their sources. */
export const CORE_ENTRIES = {
  cli: 'src/main/cli/main.ts',
  server: 'src/main/server/start.ts',
  'analysis-worker': 'src/main/analysis/worker.ts',
  'import-worker': 'src/main/importers/worker.ts',
  'otlp-worker': 'src/main/otlp/worker.ts',
  'script-worker': 'src/main/tool-files/script/worker-entry.ts',
  'store-worker': 'src/main/store/worker.ts',
  'proxy-worker': 'src/main/proxy/recording/worker.ts',
} as const;

function findRoot(folder: string): string {
  const parent = dirname(folder);
  return existsSync(join(folder, 'resources')) || parent === folder ? folder : findRoot(parent);
}

/** Workers, Python and native modules cannot read a packaged app's archive, so theirs lie beside it. */
const root = findRoot(dirname(fileURLToPath(import.meta.url))).replace(/\.asar$/, '.asar.unpacked');

export function installPath(...segments: string[]): string {
  return join(root, ...segments);
}

/**
 * Built even when the caller is not, as in the unit tests. Node strips types with WebAssembly, and
 * ending a worker that has loaded it can crash V8.
 */
export function entryPath(name: keyof typeof CORE_ENTRIES): string {
  return installPath('out', 'core', `${name}.js`);
}
