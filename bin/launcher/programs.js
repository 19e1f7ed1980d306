import { spawn } from 'node:child_process';
import { readFileSync, statSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { root } from './paths.js';

/** @typedef {[program: string, ...args: string[]]} Command */
/** @typedef {import('node:child_process').ChildProcess} ChildProcess */
/** @typedef {import('node:child_process').SpawnOptions} SpawnOptions */

const isWindows = process.platform === 'win32';
/** npm hands its flags down to scripts, where they would send our own installs elsewhere. */
const LOCAL_NPM = {
  npm_config_global: 'false',
  npm_config_location: 'user',
  npm_config_dry_run: 'false',
};

/**
 * The path of the first of these programs that is on the PATH.
 * @param {string[]} names
 */
export function findProgram(...names) {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  const endings = isWindows ? ['.exe', '.cmd', '.bat'] : [''];
  return names
    .flatMap((name) => folders.flatMap((folder) => endings.map((end) => join(folder, name + end))))
    .find(isExecutable);
}

/** @param {string} path */
function isExecutable(path) {
  try {
    const stats = statSync(path);
    return stats.isFile() && (isWindows || (stats.mode & 0o111) !== 0);
  } catch {
    return false;
  }
}

/**
 * The command that runs an installed package's program on this Node.
 * @param {string} packageName
 * @param {string} [program]
 * @returns {Command}
 */
export function packageProgram(packageName, program = packageName) {
  const folder = join(root, 'node_modules', packageName);
  /** @type {{ bin: Record<string, string> }} */
  const { bin } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  return [process.execPath, join(folder, bin[program] ?? program)];
}

/**
 * Starts a set-up or development tool, with its output on standard error unless told otherwise.
 * Only such tools get this Node on their PATH. The app keeps the user's PATH for their servers.
 * @param {Command} command
 * @param {SpawnOptions} [options]
 */
export function startTool(command, options = {}) {
  const PATH = [dirname(process.execPath), process.env.PATH].join(delimiter);
  /** @type {SpawnOptions} */
  const settings = {
    cwd: root,
    stdio: ['ignore', 2, 2],
    ...options,
    env: { ...process.env, ...LOCAL_NPM, PATH, ...options.env },
  };
  const [program, ...args] = command;
  // Windows runs a batch file, such as npm's, only through its shell.
  return /\.(cmd|bat)$/i.test(program)
    ? spawn(command.map((word) => `"${word}"`).join(' '), { ...settings, shell: true })
    : spawn(program, args, settings);
}

/**
 * @param {ChildProcess} child
 * @returns {Promise<boolean>}
 */
export function succeeds(child) {
  return new Promise((resolve) => {
    child.once('error', () => resolve(false));
    child.once('exit', (status) => resolve(status === 0));
  });
}
