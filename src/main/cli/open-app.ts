import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { messageOf } from '../../shared/errors.ts';
import { installPath } from '../install-paths.ts';
import { downloadElectron, electronFlags, findElectron, hasDisplay } from './electron-binary.ts';
import { STOP_SIGNALS } from './terminal.ts';

interface AppOptions {
  home: string;
  traceId?: string | undefined;
}

const KEPT_LOG_LENGTH = 4000;

function startElectron(
  binary: string,
  { home, traceId }: AppOptions,
  files: string[],
): ChildProcess {
  const args = [installPath(), ...electronFlags(), ...(traceId ? [`--trace-id=${traceId}`] : [])];
  args.push(...files.filter((file) => file !== '-').map((file) => `--imported=${file}`));
  return spawn(binary, args, {
    // An editor's terminal may set ELECTRON_RUN_AS_NODE, which would start no window.
    env: { ...process.env, LOOPSCOPE_HOME: home, ELECTRON_RUN_AS_NODE: undefined },
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
  });
}

/** Chromium logs a lot. Only its last words are kept, to explain a failure. */
function watchLog(electron: ChildProcess): () => string | undefined {
  let log = '';
  electron.stderr?.setEncoding('utf8').on('data', (text: string) => {
    log = (log + text).slice(-KEPT_LOG_LENGTH);
  });
  return () =>
    log
      .trim()
      .split('\n')
      .at(-1)
      ?.replace(/^\[.*?\]\s*/, '');
}

/** Resolves when the user is done with the window. Rejects, with the reason, if none opened. */
async function runWindow(options: AppOptions, files: string[]): Promise<void> {
  if (!hasDisplay()) throw new Error('There is no display');
  const electron = startElectron(findElectron() ?? (await downloadElectron()), options, files);
  const lastWords = watchLog(electron);
  let hasOpened = false;
  let wasStopped = false;
  electron.once('message', () => (hasOpened = true));
  const stop = () => {
    wasStopped = true;
    // Sending fails only when Electron is already on its way out.
    electron.send('quit', () => {});
  };

  for (const signal of STOP_SIGNALS) process.on(signal, stop);
  const failure = await once(electron, 'close').then(
    ([status, signal]) => (status === 0 ? null : lastWords() || (signal ?? `status ${status}`)),
    messageOf,
  );
  for (const signal of STOP_SIGNALS) process.off(signal, stop);

  if (failure === null || wasStopped) return;
  if (!hasOpened) throw new Error(`Electron could not start (${failure})`);
  process.stderr.write(`The window closed unexpectedly (${failure}).\n`);
  process.exitCode = 1;
}

/**
 * Opens the desktop window, or else says why not and serves the same app to a browser. `files` were
 * imported already, and join the window's recent files.
 */
export async function openApp(options: AppOptions, files: string[] = []): Promise<void> {
  try {
    await runWindow(options, files);
  } catch (error) {
    process.stderr.write(`${messageOf(error)}, so Loopscope is served to your browser instead.\n`);
    const { serve } = await import('./serve.ts');
    await serve({ ...options, open: hasDisplay(), json: false });
  }
}
