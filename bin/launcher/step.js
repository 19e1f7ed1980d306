import { createHash } from 'node:crypto';
import { rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { withLock } from './lock.js';
import { readIfPresent, root } from './paths.js';

/**
 * A part of the set-up. Paths start at the checkout.
 * @typedef {object} Step
 * @property {string} stamp The file that records the state in which the step last finished.
 * @property {() => string[]} inputs
 * @property {string[]} outputs
 * @property {(run: import('./lock.js').RunTool) => Promise<void>} perform
 */

/**
 * Every command pays for this, so it reads no file's content.
 * @param {string[]} paths
 */
function fingerprint(paths) {
  const hash = createHash('sha256').update(`${process.platform} ${process.arch}`);
  for (const path of paths) {
    const stats = statSync(join(root, path), { throwIfNoEntry: false });
    hash.update(`\n${path} ${stats?.size} ${stats?.mtimeMs}`);
  }
  return hash.digest('hex');
}

/**
 * Performs the step, unless its inputs and outputs are as it last left them.
 * @param {Step} step
 */
export async function ensure({ stamp, inputs, outputs, perform }) {
  const stampPath = join(root, stamp);
  const isFresh = () => readIfPresent(stampPath) === fingerprint(inputs()) + fingerprint(outputs);
  if (isFresh()) return;
  await withLock(join(root, 'out', '.lock'), async (run) => {
    if (isFresh()) return;
    rmSync(stampPath, { force: true });
    // Taken first, so that a file saved during the step makes it stale again.
    const startedFrom = fingerprint(inputs());
    await perform(run);
    writeFileSync(stampPath, startedFrom + fingerprint(outputs));
  });
}
