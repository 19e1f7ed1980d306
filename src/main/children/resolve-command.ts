import { open, stat } from 'node:fs/promises';
import { basename, delimiter, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { getDefaultEnvironment } from '@modelcontextprotocol/client/stdio';
import which from 'which';
import { InputError } from '../../shared/errors.ts';
import { entryPath } from '../install-paths.ts';

const LOGIN_SHELL_LIMIT_MS = 10_000;
const FIRST_LINE_BYTES = 256;

export interface Command {
  command: string;
  args?: string[];
  env?: Record<string, string>;
  cwd?: string;
  /** The default `cwd`, and where a relative `command` or `cwd` starts. */
  baseFolder: string;
}

export interface Launch {
  file: string;
  args: string[];
  env: Record<string, string>;
  cwd: string;
}

const isWindows = process.platform === 'win32';

/** Windows takes `Path` for `PATH`, and would pick one at random if given both. */
function ownVariables(env: Record<string, string> = {}): Record<string, string> {
  if (!isWindows) return env;
  return Object.fromEntries(
    Object.entries(env).map(([name, value]) => [name.toUpperCase(), value]),
  );
}

function onOwnNode(launch: Omit<Launch, 'file'>): Launch {
  const asNode = 'electron' in process.versions && { ELECTRON_RUN_AS_NODE: '1' };
  return { ...launch, file: process.execPath, env: { ...launch.env, ...asNode } };
}

/** An app started from the desktop lacks the folders that the user's profile adds. */
async function loginShellPath(): Promise<string> {
  const { shellPath } = await import('shell-path');
  const path = await Promise.race([
    // Without a name, the library tries the account's shell and then the common ones.
    shellPath({ shell: process.env.SHELL }).catch(() => shellPath()),
    sleep(LOGIN_SHELL_LIMIT_MS, '', { ref: false }),
  ]);
  return path ?? '';
}

let desktopPath: Promise<string> | undefined;

/**
 * The Dock and Linux menus give an app the system's bare PATH. It has a `python3`, but not the
 * user's, and a server found there would not find its own helpers.
 */
async function pathOfDesktopApp(): Promise<string> {
  const { TERM, ELECTRON_RUN_AS_NODE } = process.env;
  const isDesktopApp = 'electron' in process.versions && !TERM && !ELECTRON_RUN_AS_NODE;
  return isDesktopApp && !isWindows ? (desktopPath ??= loginShellPath()) : '';
}

function foldersOf(...paths: (string | undefined)[]): string[] {
  return [...new Set(paths.flatMap((path) => path?.split(delimiter) ?? []))].filter(Boolean);
}

async function find(command: string, folders: string[]): Promise<string | null> {
  const file = await which(command, { path: folders.join(delimiter), nothrow: true });
  return file && resolve(file);
}

/** True for a script that starts `#!/usr/bin/env NAME` when NAME is in none of the folders. */
async function lacksInterpreter(file: string, folders: string[]): Promise<boolean> {
  // A program may be executable and yet not readable.
  const handle = await open(file).catch(() => null);
  if (!handle) return false;
  const { buffer } = await handle
    .read(Buffer.alloc(FIRST_LINE_BYTES))
    .finally(() => handle.close());
  const name = /^#! *\S*\/env +(?:-S +)?([\w.+-]+)/.exec(buffer.toString())?.[1];
  return name !== undefined && (await find(name, folders)) === null;
}

async function whyNotExecutable(file: string): Promise<string> {
  const exists = await stat(file).catch(() => null);
  return exists ? `${file} is not an executable file.` : `There is no file ${file}.`;
}

async function checkedFolder(folder: string): Promise<string> {
  if ((await stat(folder).catch(() => null))?.isDirectory()) return folder;
  throw new InputError(`There is no folder ${folder} to run the command in.`);
}

export async function resolveCommand(given: Command): Promise<Launch> {
  const { command, args = [], baseFolder } = given;
  const own = ownVariables(given.env);
  const env = { ...getDefaultEnvironment(), ...own };
  const usersPath = own.PATH === undefined && (await pathOfDesktopApp());
  if (usersPath) env.PATH = foldersOf(usersPath, env.PATH).join(delimiter);
  const cwd = await checkedFolder(resolve(baseFolder, given.cwd ?? '.'));
  if (command === 'loopscope') return onOwnNode({ args: [entryPath('cli'), ...args], env, cwd });

  const isPath = basename(command) !== command;
  const wanted = isPath ? resolve(baseFolder, command) : command;
  const found = await find(wanted, foldersOf(env.PATH));
  if (found && !(await lacksInterpreter(found, foldersOf(env.PATH)))) {
    return { file: found, args, env, cwd };
  }
  if (isPath && !found) throw new InputError(await whyNotExecutable(wanted));

  const folders = foldersOf(own.PATH, await loginShellPath(), env.PATH);
  const file = await find(wanted, folders);
  if (file) return { file, args, env: { ...env, PATH: folders.join(delimiter) }, cwd };
  if (command === 'node') return onOwnNode({ args, env, cwd });
  const advice = /\s/.test(command)
    ? 'No shell is used, so put its arguments in "args".'
    : 'Install it, or give its full path.';
  throw new InputError(
    `The command "${command}" was not found. ${advice} Folders searched: ${folders.join(', ')}.`,
  );
}
