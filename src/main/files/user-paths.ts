import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { homedir } from 'node:os';
import { isAbsolute, join, resolve } from 'node:path';
import { InputError } from '../../shared/errors.ts';

export const withHome = (path: string): string => path.replace(/^~(?=$|[/\\])/, homedir);

/** A path that was typed in the app, which has no current folder to start from. */
export function fullPath(typed: string, noun: string): string {
  const path = withHome(typed.trim());
  if (!isAbsolute(path)) throw new InputError(`Give the full path of the ${noun}.`);
  return resolve(path);
}

/** The folder's JSON files, and those of `others` that still exist. Each comes once. */
export async function libraryFiles(folder: string, others: readonly string[]): Promise<string[]> {
  const names = await readdir(folder).catch(() => []);
  const own = names.filter((name) => /\.jsonc?$/.test(name)).map((name) => join(folder, name));
  return [...new Set([...own, ...others.filter((path) => existsSync(path))])];
}
