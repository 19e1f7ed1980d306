import { cpSync, existsSync, mkdirSync, realpathSync, rmSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { readIfPresent, root } from '../bin/launcher/paths.js';
import { startTool, succeeds } from '../bin/launcher/programs.js';

// npm runs this before it packs: for `npm pack`, and in a temporary clone for a git URL.
//
// With `--global`, npm passes that flag to its own install in the clone. That replaces the folder
// it is filling, dependencies and all, with a link to the clone, which it then deletes. So the
// folder is put back here.

/** The global package's folder, if npm has turned it into a link to its temporary clone. */
function linkedByMistake() {
  const { _PACOTE_NO_PREPARE_: isGitClone, npm_config_global_prefix: prefix } = process.env;
  if (!isGitClone || !prefix) return undefined;
  const folder = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules/loopscope');
  return existsSync(folder) && realpathSync(folder) === realpathSync(root) ? folder : undefined;
}

function productionPackages() {
  /** @type {{ packages: Record<string, { dev?: boolean }> }} */
  const { packages } = JSON.parse(readIfPresent(join(root, 'package-lock.json')) ?? '');
  return Object.keys(packages).filter((path) => path !== '' && !packages[path]?.dev);
}

/** @param {string} folder */
function putBack(folder) {
  unlinkSync(folder);
  // npm may still be unpacking into these.
  for (const path of productionPackages()) mkdirSync(join(folder, path), { recursive: true });
}

/** @param {string} folder */
function copyDependencies(folder) {
  for (const path of productionPackages()) {
    const [from, to] = [join(root, path), join(folder, path)];
    rmSync(to, { recursive: true, force: true });
    if (existsSync(from)) cpSync(from, to, { recursive: true });
  }
}

const folder = linkedByMistake();
if (folder) putBack(folder);
const isBuilt = await succeeds(startTool([process.execPath, 'scripts/task.js', 'build']));
if (isBuilt && folder) copyDependencies(folder);
process.exitCode = isBuilt ? 0 : 1;
