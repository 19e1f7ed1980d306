import { spawnSync } from 'node:child_process';
import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { SetupError } from '../../bin/launcher/messages.js';
import { findProgram } from '../../bin/launcher/programs.js';
import { installedFolder, installOnce } from '../install-once.ts';

const REQUIREMENTS = join(import.meta.dirname, 'requirements.txt');
/** A change of the requirements makes a new environment. */
const NAME = `python-${hash('sha256', readFileSync(REQUIREMENTS)).slice(0, 8)}`;
const UV = 'uv==0.13.15';
const IS_NEW_ENOUGH = 'import sys; sys.exit(sys.version_info < (3, 11))';

export function pythonIn(environment: string): string {
  return join(environment, process.platform === 'win32' ? 'Scripts/python.exe' : 'bin/python');
}

function basePython(): string {
  const python = ['python3', 'python', 'python3.13', 'python3.12', 'python3.11']
    .flatMap((name) => findProgram(name) ?? [])
    .find((path) => spawnSync(path, ['-c', IS_NEW_ENOUGH]).status === 0);
  if (python) return python;
  throw new SetupError('The tests and checks need Python 3.11 or newer on the PATH.');
}

export function installedPython(): string | undefined {
  const folder = installedFolder(NAME);
  return folder && pythonIn(folder);
}

/** A virtual environment in the cache folder. `packages` are pip's arguments. */
export function provideEnvironment(name: string, ...packages: string[]): Promise<string> {
  return installOnce(name, async (folder, run) => {
    const python = pythonIn(folder);
    const pip = (...args: string[]) => run([python, '-m', 'pip', 'install', '--quiet', ...args]);
    // Without bytecode, every test that starts at the same time would compile LangChain again.
    const withUv = ['-m', 'uv', 'pip', 'install', '--quiet', '--compile-bytecode'];
    if (!(await run([basePython(), '-m', 'venv', folder]))) return false;
    // uv takes seconds where pip takes a minute, but it does not read pip's settings.
    return ((await pip(UV)) && (await run([python, ...withUv, ...packages]))) || pip(...packages);
  });
}

/** The interpreter of the tests and checks, with LangChain, the MCP SDK, ruff and mypy. */
export async function providePython(): Promise<string> {
  return pythonIn(await provideEnvironment(NAME, '-r', REQUIREMENTS));
}
