import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, mkdtemp, realpath, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { entryPath } from '../install-paths.ts';
import { isPosix } from '../testing/platform.ts';
import { startChild } from './child.ts';
import { resolveCommand, type Command } from './resolve-command.ts';
import { isRunning } from './testing/processes.ts';

const fixtures = join(import.meta.dirname, 'testing');
const pidFrom = async (output: Readable) => Number(await once(output, 'data'));

describe('starting', () => {
  let baseFolder: string;
  const script = (name: string, body: string) =>
    writeFile(join(baseFolder, name), body, { mode: 0o755 });
  const outputOf = async (command: Omit<Command, 'baseFolder'>) =>
    text((await startChild({ ...command, baseFolder })).stdout);

  beforeEach(async () => {
    baseFolder = await realpath(await mkdtemp(join(tmpdir(), 'loopscope-child-')));
    await mkdir(join(baseFolder, 'bin'));
    // A login shell whose profile sets PATH to one folder.
    await script(
      'shell',
      `#!/bin/sh\necho "_SHELL_ENV_DELIMITER_PATH=${baseFolder}/bin"\necho _SHELL_ENV_DELIMITER_\n`,
    );
    vi.stubEnv('SHELL', join(baseFolder, 'shell'));
  });

  afterEach(async () => {
    vi.unstubAllEnvs();
    await rm(baseFolder, { recursive: true, maxRetries: 10 });
  });

  test('a child gets its arguments as they are, its own variables, and none of our secrets', async () => {
    vi.stubEnv('OUR_KEY', 'secret');
    const code =
      'JSON.stringify([process.argv[1], process.env.OWN, process.env.OUR_KEY, process.cwd()])';
    const output = await outputOf({
      command: 'node',
      args: ['-p', code, '$HOME; *'],
      env: { OWN: 'yes' },
      cwd: 'bin',
    });
    expect(JSON.parse(output)).toEqual(['$HOME; *', 'yes', null, join(baseFolder, 'bin')]);
  });

  test('a launcher gets its arguments as they are, also as a Windows batch file', async () => {
    await script('print.cjs', 'console.log(JSON.stringify(process.argv.slice(2)))');
    const print = `"${process.execPath}" "${join(baseFolder, 'print.cjs')}"`;
    await script('bin/shim.cmd', `@${print} %*\r\n`);
    await script('bin/shim', `#!/bin/sh\nexec ${print} "$@"\n`);
    const args = ['two words', 'a&b', '%PATH%', '"quoted"', 'C:\\folder\\'];
    const env = { PATH: join(baseFolder, 'bin') };
    expect(JSON.parse(await outputOf({ command: 'shim', args, env }))).toEqual(args);
  });

  test.runIf(isPosix).each(['launcher', './bin/launcher'])(
    '%s and its interpreter are found through the login shell',
    async (command) => {
      await script('bin/interpreter', '#!/bin/sh\necho interpreted\n');
      await script('bin/launcher', '#!/usr/bin/env interpreter\n');
      expect(await outputOf({ command })).toBe('interpreted\n');
    },
  );

  test('node is the user’s if they have one, else ours', async () => {
    vi.stubEnv('PATH', baseFolder);
    expect((await resolveCommand({ command: 'node', baseFolder })).file).toBe(process.execPath);
    const theirs = isPosix ? 'node' : 'node.EXE';
    await script(theirs, '#!/bin/sh\n');
    expect((await resolveCommand({ command: 'node', baseFolder })).file).toBe(
      join(baseFolder, theirs),
    );
  });

  test.runIf(isPosix)(
    "an app from the Dock uses the login shell's PATH, and its own Node",
    async () => {
      Object.assign(process.versions, { electron: '45.0.0' });
      onTestFinished(() => void delete process.versions.electron);
      vi.stubEnv('TERM', undefined);
      vi.stubEnv('PATH', baseFolder);
      for (const name of ['python3', 'bin/python3']) await script(name, '#!/bin/sh\n');
      const PATH = [join(baseFolder, 'bin'), baseFolder].join(delimiter);
      expect(await resolveCommand({ command: 'python3', baseFolder })).toMatchObject({
        file: join(baseFolder, 'bin', 'python3'),
        env: { PATH },
      });
      expect(await resolveCommand({ command: 'loopscope', baseFolder })).toMatchObject({
        file: process.execPath,
        env: { PATH, ELECTRON_RUN_AS_NODE: '1' },
      });
    },
  );

  test('loopscope is this program', async () => {
    expect(await resolveCommand({ command: 'loopscope', args: ['ls'], baseFolder })).toMatchObject({
      file: process.execPath,
      args: [entryPath('cli'), 'ls'],
    });
  });

  test('a failure names its cause', async () => {
    await expect(outputOf({ command: 'absent-command' })).rejects.toThrow(
      `"absent-command" was not found. Install it, or give its full path. Folders searched: ${isPosix ? `${baseFolder}/bin, ` : ''}`,
    );
    await expect(outputOf({ command: 'node server.js' })).rejects.toThrow(
      'put its arguments in "args"',
    );
    await expect(outputOf({ command: 'node', cwd: 'gone' })).rejects.toThrow(
      `no folder ${join(baseFolder, 'gone')}`,
    );
    await expect(outputOf({ command: './bin' })).rejects.toThrow('is not an executable file');
  });

  test.runIf(isPosix)('a missing interpreter is named as the cause', async () => {
    await script('orphan', '#!/absent/interpreter\n');
    await expect(outputOf({ command: './orphan' })).rejects.toThrow(
      'interpreter on its first line',
    );
  });
});

describe('ending', () => {
  test('a child that leaves when its input closes gets no signal', async () => {
    const child = await startChild({
      command: process.execPath,
      args: ['-e', 'process.stdin.resume(); console.log(process.pid)'],
      baseFolder: fixtures,
    });
    await pidFrom(child.stdout);
    await child.end();
    expect(await child.ended).toBe('exited with status 0');
  });

  test('a server that npx started ends with it', async () => {
    const call = 'node wrapper-entry.ts --stay';
    const args = ['--offline', '--call', call];
    const child = await startChild({ command: 'npx', args, baseFolder: fixtures });
    child.stderr.resume();
    const pid = await pidFrom(child.stdout);
    expect(isRunning(pid)).toBe(true);
    await child.end();
    await expect.poll(() => isRunning(pid)).toBe(false);
  });

  test.runIf(isPosix).each(['attached', 'detached'])(
    'a stubborn server behind a wrapper (%s) is asked, then forced',
    async (mode) => {
      const child = await startChild({
        command: process.execPath,
        args: ['wrapper-entry.ts', mode],
        baseFolder: fixtures,
      });
      const stderr = once(child.stderr, 'data');
      const pid = await pidFrom(child.stdout);
      expect(isRunning(pid)).toBe(true);
      await child.end();
      expect(isRunning(pid)).toBe(false);
      expect(String(await stderr)).toBe('asked politely\n');
    },
  );

  test.each([null, 'SIGINT', 'SIGTERM', 'SIGKILL'] as const)(
    'nothing outlives our own exit (signal: %s)',
    async (signal) => {
      const parent = spawn(process.execPath, [join(fixtures, 'parent-entry.ts')]);
      const pid = await pidFrom(parent.stdout);
      if (signal) parent.kill(signal);
      else parent.stdin.write('exit');
      expect(await once(parent, 'exit')).toEqual([signal ? null : 0, signal]);
      await expect.poll(() => isRunning(pid), { timeout: 20_000 }).toBe(false);
    },
  );
});
