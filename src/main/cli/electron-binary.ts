import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { spawn } from 'cross-spawn';
import manifest from '../../../package.json' with { type: 'json' };
import { messageOf } from '../../shared/errors.ts';
import { cacheFolder } from '../data-folder.ts';
import { installPath } from '../install-paths.ts';

// Loading the electron package would download the binary and print to standard output, so this
// file reads the package's folder instead.

const VERSION = manifest.devDependencies.electron.replace(/^\D/, '');

export function hasDisplay(): boolean {
  const { DISPLAY, WAYLAND_DISPLAY } = process.env;
  return ['darwin', 'win32'].includes(process.platform) || Boolean(DISPLAY || WAYLAND_DISPLAY);
}

const packageIn = (project: string) => join(project, 'node_modules', 'electron');

/** A checkout has the package. An installed Loopscope does not, and may be read-only. */
function projectFolder(): string {
  const isOwn = existsSync(packageIn(installPath()));
  return isOwn ? installPath() : join(cacheFolder(), `electron-${VERSION}`);
}

/** The binary that is named in the setting or already downloaded. */
export function findElectron(): string | null {
  if (process.env.LOOPSCOPE_ELECTRON) return process.env.LOOPSCOPE_ELECTRON;
  const folder = packageIn(projectFolder());
  if (!existsSync(join(folder, 'path.txt'))) return null;
  const binary = join(folder, 'dist', readFileSync(join(folder, 'path.txt'), 'utf8'));
  return existsSync(binary) ? binary : null;
}

/** Rejects with the tool's own cause. */
async function runTool(command: string, args: string[], cwd: string): Promise<void> {
  // On an older Node, npm would leave out the native part that unpacks the download.
  const env = {
    ...process.env,
    PATH: [dirname(process.execPath), process.env.PATH].join(delimiter),
  };
  const tool = spawn(command, args, { cwd, env, stdio: ['ignore', 'ignore', 'pipe'] });
  const [log] = await Promise.all([tool.stderr && text(tool.stderr), once(tool, 'close')]);
  if (tool.exitCode === 0) return;
  throw new Error(/(?:Error:|npm error) (.+)/.exec(log ?? '')?.[1] ?? 'no cause given');
}

async function download(project: string): Promise<string> {
  if (project !== installPath()) {
    mkdirSync(project, { recursive: true });
    const dependencies = { electron: VERSION };
    writeFileSync(join(project, 'package.json'), JSON.stringify({ dependencies }));
    const flags = ['--global=false', '--ignore-scripts', '--no-audit', '--no-fund'];
    await runTool('npm', ['install', ...flags], project);
  }
  await runTool(process.execPath, [join(packageIn(project), 'install.js')], project);
  const binary = findElectron();
  if (!binary) throw new Error('the download holds no program');
  return binary;
}

/** Rejects with a one-line reason when the binary cannot be had. */
export function downloadElectron(): Promise<string> {
  process.stderr.write('Downloading Electron for the desktop window. This happens once.\n');
  return download(projectFolder()).catch((error: unknown) => {
    throw new Error(`Electron could not be downloaded (${messageOf(error).trim()})`);
  });
}

/** Chromium refuses to start its sandbox as root. */
export function electronFlags(): string[] {
  return process.getuid?.() === 0 ? ['--no-sandbox'] : [];
}
