import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('../..', import.meta.url));

/** An installed package has no sources: it comes built, and npm has installed what it needs. */
export const isCheckout = existsSync(join(root, 'src'));

/** Holds what Loopscope downloads for itself. It is safe to delete. */
export function cacheFolder() {
  const { LOOPSCOPE_CACHE, XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  if (LOOPSCOPE_CACHE) return resolve(LOOPSCOPE_CACHE);
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Caches', 'loopscope');
  if (process.platform === 'win32' && LOCALAPPDATA) return join(LOCALAPPDATA, 'loopscope', 'Cache');
  return join(XDG_CACHE_HOME || join(homedir(), '.cache'), 'loopscope');
}

/** @param {string} path */
export function readIfPresent(path) {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return null;
  }
}
