import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { condaInstall } from './conda.js';
import { withLock } from './lock.js';
import { say, SetupError } from './messages.js';
import { isSupportedNode, supportedNodes } from './node-version.js';
import { cacheFolder, readIfPresent } from './paths.js';
import { findProgram } from './programs.js';

const MAJOR = 24;
const isWindows = process.platform === 'win32';

const folder = join(cacheFolder(), `node-${MAJOR}`);
/** Written last, so that an interrupted download is never used. It holds the version. */
const readyFile = join(folder, 'ready');
const condaNode = join(folder, isWindows ? 'node.exe' : 'bin/node');
const npmNode = join(folder, 'node_modules/node/bin', isWindows ? 'node.exe' : 'node');

const downloadedNode = () => [condaNode, npmNode].find((path) => existsSync(path));

function cachedNode() {
  return isSupportedNode(readIfPresent(readyFile) ?? '') ? downloadedNode() : undefined;
}

/** @param {import('./lock.js').RunTool} run */
async function fromConda(run) {
  const command = condaInstall(folder, `nodejs=${MAJOR}`);
  if (!command) return false;
  say(`Installing Node ${MAJOR} from conda-forge into ${folder}.`);
  return run(command);
}

/** @param {import('./lock.js').RunTool} run */
async function fromNpm(run) {
  const npm = findProgram('npm');
  if (!npm) return false;
  say(`Installing Node ${MAJOR} from npm's "node" package into ${folder}.`);
  mkdirSync(folder, { recursive: true });
  // The package fetches the binary for this platform in its install script.
  writeFileSync(join(folder, 'package.json'), JSON.stringify({ allowScripts: { node: true } }));
  return run([npm, 'install', '--no-audit', '--no-fund', `node@${MAJOR}`], { cwd: folder });
}

/** @param {import('./lock.js').RunTool} run */
async function download(run) {
  say(`Node ${process.versions.node} cannot run Loopscope, so it will use a Node of its own.`);
  for (const install of [fromConda, fromNpm]) {
    rmSync(folder, { recursive: true, force: true });
    const node = (await install(run)) && downloadedNode();
    if (!node) continue;
    writeFileSync(readyFile, spawnSync(node, ['--version'], { encoding: 'utf8' }).stdout ?? '');
    if (cachedNode()) return node;
  }
  throw new SetupError(
    `Could not download Node ${MAJOR}. Install the latest Node ${MAJOR} from https://nodejs.org ` +
      `and run this again. Loopscope runs on Node ${supportedNodes}.`,
  );
}

/** The path of a Node that can run Loopscope, downloaded on first use. */
export async function provideNode() {
  return cachedNode() ?? withLock(`${folder}.lock`, async (run) => cachedNode() ?? download(run));
}
