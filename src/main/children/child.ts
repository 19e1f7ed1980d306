import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import type { Readable, Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { spawn } from 'cross-spawn';
import { InputError, messageOf } from '../../shared/errors.ts';
import { endOnExit } from './end-on-exit.ts';
import { processTreeOf, type ProcessTree } from './process-tree.ts';
import { startReaper } from './reaper.ts';
import { resolveCommand, type Command } from './resolve-command.ts';
import { waitAtMost } from './wait.ts';

const AFTER_STDIN_MS = 500;
const AFTER_SIGNAL_MS = 1500;
const LAST_OUTPUT_MS = 250;
const POLL_MS = 20;

export interface Exit {
  status: number | null;
  signal: NodeJS.Signals | null;
}

export interface Child {
  /** Except on Windows, also the id of its process group. */
  pid: number;
  stdin: Writable;
  stdout: Readable;
  stderr: Readable;
  /** Resolves once its last output was read, to words such as "exited with status 1". */
  ended: Promise<string>;
  exit: Promise<Exit>;
  /** Reaches only the child itself. Windows has no signals, so there it ends the whole tree. */
  signal(signal: NodeJS.Signals): void;
  /** Closes its input, waits briefly, then ends its whole process tree. Safe to repeat. */
  end(): Promise<void>;
}

async function endTree(tree: ProcessTree): Promise<void> {
  for (const signal of ['SIGTERM', 'SIGKILL'] as const) {
    if (!tree.isRunning()) return;
    tree.signal(signal);
    const deadline = performance.now() + AFTER_SIGNAL_MS;
    while (tree.isRunning() && performance.now() < deadline) await sleep(POLL_MS);
  }
}

function manage(child: ChildProcess): Child {
  const { pid, stdin, stdout, stderr } = child;
  if (pid === undefined || !stdin || !stdout || !stderr) throw new Error('It has no pipes');
  const tree = processTreeOf(pid, () => child.exitCode === null && child.signalCode === null);
  const release = endOnExit(tree);
  const dismissReaper = startReaper(pid);
  // A write to a child that has gone fails, and `ended` has the reason.
  stdin.on('error', () => {});

  const closed = new Promise((resolve) => child.once('close', resolve));
  const exit = new Promise<Exit>((resolve) => {
    child.once('exit', (status, signal) => resolve({ status, signal }));
  });
  const exited = exit.then(({ status, signal }) =>
    signal ? `was ended by ${signal}` : `exited with status ${status}`,
  );
  // A descendant can hold the pipes open for ever.
  const ended = exited.then((how) => waitAtMost(LAST_OUTPUT_MS, closed).then(() => how));

  let ending: Promise<void> | undefined;
  const endOnce = async () => {
    if (tree.isRunning()) {
      stdin.end();
      await waitAtMost(AFTER_STDIN_MS, exited);
      await endTree(tree);
    }
    release();
    dismissReaper();
    await waitAtMost(AFTER_SIGNAL_MS, ended);
    for (const pipe of [stdin, stdout, stderr]) pipe.destroy();
  };
  const end = () => (ending ??= endOnce());
  void ended.then(end);
  // For `npx` on Windows, the child is only the shell that runs npx.cmd.
  const signal = (name: NodeJS.Signals) =>
    process.platform === 'win32' ? tree.signal('SIGKILL') : void child.kill(name);
  return { pid, stdin, stdout, stderr, ended, exit, signal, end };
}

/** Starts a command with no shell. The caller must read both of its outputs. */
export async function startChild(command: Command): Promise<Child> {
  const { file, args, env, cwd } = await resolveCommand(command);
  try {
    // A session of its own lets the whole tree be signalled, and keeps Ctrl+C for us to handle.
    const detached = process.platform !== 'win32';
    const child = spawn(file, args, { env, cwd, detached, windowsHide: true });
    await once(child, 'spawn');
    return manage(child);
  } catch (error) {
    // The file was found just now, so what is missing is the program that runs it.
    const cause = messageOf(error).endsWith('ENOENT')
      ? 'The interpreter on its first line was not found'
      : messageOf(error);
    throw new InputError(`${file} could not be started. ${cause}.`);
  }
}
