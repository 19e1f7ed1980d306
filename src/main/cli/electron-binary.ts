import { execFile } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';

// Loading the electron package would download the binary and print to standard output, so this
// file reads the package's folder instead.

export function hasDisplay(): boolean {
  const { DISPLAY, WAYLAND_DISPLAY } = process.env;
  return ['darwin', 'win32'].includes(process.platform) || Boolean(DISPLAY || WAYLAND_DISPLAY);
}

function packageFolder(): string | null {
  try {
    return dirname(createRequire(import.meta.url).resolve('electron/package.json'));
  } catch {
    return null;
  }
}

/** The binary that is named in the setting or already downloaded. */
export function findElectron(): string | null {
  if (process.env.LOOPSCOPE_ELECTRON) return process.env.LOOPSCOPE_ELECTRON;
  const folder = packageFolder();
  if (!folder || !existsSync(join(folder, 'path.txt'))) return null;
  const binary = join(folder, 'dist', readFileSync(join(folder, 'path.txt'), 'utf8'));
  return existsSync(binary) ? binary : null;
}

/** Rejects with a one-line reason when the binary cannot be had. */
export async function downloadElectron(): Promise<string> {
  const folder = packageFolder();
  if (!folder) throw new Error('The electron package is not installed');
  process.stderr.write('Downloading Electron for the desktop window.\n');
  const complaint = await promisify(execFile)(process.execPath, [join(folder, 'install.js')]).then(
    () => 'the download holds no program',
    (error: { stderr?: string }) => /Error: (.+)/.exec(error.stderr ?? '')?.[1] ?? 'no cause given',
  );
  const binary = findElectron();
  if (!binary) throw new Error(`Electron could not be downloaded (${complaint})`);
  return binary;
}

/** Chromium refuses to start its sandbox as root. */
export function electronFlags(): string[] {
  return process.getuid?.() === 0 ? ['--no-sandbox'] : [];
}
