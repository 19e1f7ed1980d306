import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { say, SetupError } from './messages.js';
import { readIfPresent, root } from './paths.js';
import { findProgram } from './programs.js';
import { ensure } from './step.js';

/** npm writes this list of what it installed as its last act. */
const INSTALLED_LIST = 'node_modules/.package-lock.json';

/**
 * @typedef {object} LockedPackage
 * @property {string} [version]
 * @property {boolean} [optional]
 * @property {string[]} [os]
 * @property {string[]} [cpu]
 */

/**
 * @param {string} path
 * @returns {Record<string, LockedPackage> | null}
 */
function packagesIn(path) {
  try {
    return JSON.parse(readIfPresent(join(root, path)) ?? '').packages;
  } catch {
    return null;
  }
}

/**
 * Native builds are optional to npm, which leaves them out when it runs on too old a Node.
 * @param {string} path
 * @param {LockedPackage} locked
 */
function isNeededHere(path, { optional, os, cpu }) {
  if (!optional) return true;
  const fitsMachine = os?.includes(process.platform) && (cpu?.includes(process.arch) ?? true);
  return fitsMachine && !path.includes('musl');
}

/** Whether the user's own `npm install` has already put everything in place. */
function isComplete() {
  const [wanted, installed] = [packagesIn('package-lock.json'), packagesIn(INSTALLED_LIST)];
  if (!wanted || !installed) return false;
  return Object.entries(wanted)
    .filter(([path, locked]) => path !== '' && isNeededHere(path, locked))
    .every(
      ([path, { version }]) => installed[path]?.version === version && existsSync(join(root, path)),
    );
}

/** @param {import('./lock.js').RunTool} run */
async function install(run) {
  if (isComplete()) return;
  const npm = findProgram('npm');
  if (!npm) throw new SetupError('npm is not on the PATH. Install it and run this again.');
  say('Installing packages.');
  rmSync(join(root, INSTALLED_LIST), { force: true });
  // The build needs the development packages, whatever NODE_ENV says. Everything comes prebuilt,
  // so no install script needs to run, and no compiler is needed.
  const flags = ['--include=dev', '--include=optional', '--ignore-scripts'];
  if (!(await run([npm, 'ci', ...flags, '--no-audit', '--no-fund']))) {
    throw new SetupError("Could not install the packages. npm's message is above.");
  }
}

export function ensurePackages() {
  return ensure({
    stamp: 'node_modules/.loopscope-stamp',
    inputs: () => ['package-lock.json'],
    outputs: [INSTALLED_LIST],
    perform: install,
  });
}
