import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** The core's entry points: their names in `out/core`, and their sources. */
export const CORE_ENTRIES = {
  cli: 'src/main/cli/main.ts',
  server: 'src/main/server/start.ts',
  'store-worker': 'src/main/store/worker.ts',
} as const;

const thisFile = fileURLToPath(import.meta.url);

function findRoot(folder: string): string {
  const parent = dirname(folder);
  return existsSync(join(folder, 'resources')) || parent === folder ? folder : findRoot(parent);
}

const root = findRoot(dirname(thisFile));

export function installPath(...segments: string[]): string {
  return join(root, ...segments);
}

/** Node runs the sources as they are, so unbuilt code starts unbuilt workers and children. */
export function entryPath(name: keyof typeof CORE_ENTRIES): string {
  return thisFile.endsWith('.ts')
    ? installPath(CORE_ENTRIES[name])
    : installPath('out', 'core', `${name}.js`);
}
