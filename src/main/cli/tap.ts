import { once } from 'node:events';
import { constants } from 'node:os';
import { InputError } from '../../shared/errors.ts';
import { waitAtMost } from '../children/wait.ts';
import { dataFolder } from '../data-folder.ts';
import { readEditsFile } from '../agent/edits-file.ts';
import type { TapSettings } from '../tap/session.ts';
import { startStdioTap } from '../tap/stdio-tap.ts';
import { TapStore } from '../tap/tap-store.ts';
import { ToolEditor } from '../tap/tool-editor.ts';
import { print, printable, stopRequested, tell } from './terminal.ts';

export interface TapOptions {
  edits?: string;
  name?: string;
  url?: string;
  port?: number;
  json?: boolean;
}

const PASSED_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'] as const;
/** A store that another process holds must not keep the client waiting. */
const MAX_STORING_MS = 10_000;

const drained = (stream: NodeJS.WriteStream) => new Promise((resolve) => stream.write('', resolve));

/** Ends as the server did, so that the client cannot tell the two apart. */
async function tapCommand([command = '', ...args]: string[], settings: TapSettings) {
  const env = process.env as Record<string, string>;
  const streams = { input: process.stdin, output: process.stdout, errors: process.stderr };
  const running = await startStdioTap({ ...settings, command, args, env, ...streams });
  for (const name of PASSED_SIGNALS) process.on(name, () => running.signal(name));
  const { status, signal } = await running.exited;
  const stored = running.recorded.then(() => settings.store.close());
  await waitAtMost(MAX_STORING_MS, stored);
  await Promise.all([drained(process.stdout), drained(process.stderr)]);
  if (signal === null) process.exit(status ?? 1);
  process.removeAllListeners(signal);
  // This one would open Node's debugger instead.
  if (signal !== 'SIGUSR1') process.kill(process.pid, signal);
  process.exit(128 + constants.signals[signal]);
}

async function tapAddress(url: string, { port = 0, json }: TapOptions, settings: TapSettings) {
  const { startHttpTap } = await import('../tap/http-tap.ts');
  const stop = once(stopRequested(), 'abort');
  const running = await startHttpTap({ ...settings, url, port });
  if (json) print(JSON.stringify({ url: running.url }));
  else tell(`Point the client at ${running.url}\nPress Ctrl+C to stop.`);
  await stop;
  await running.close();
  await settings.store.close();
}

export async function tap(words: string[], options: TapOptions): Promise<void> {
  const isAddress = words.length === 1 && /^https?:\/\//i.test(words[0] ?? '');
  const [url, command] = isAddress && !options.url ? [words[0], []] : [options.url, words];
  if ((url === undefined) === (command.length === 0)) {
    throw new InputError('Give either a command after "--", or an address with --url.');
  }
  if (url === undefined && (options.port !== undefined || options.json)) {
    throw new InputError('--port and --json go with --url. A command is tapped on stdio.');
  }
  const edits = options.edits === undefined ? {} : await readEditsFile(options.edits);
  const settings = {
    name: options.name || undefined,
    editor: new ToolEditor(edits, options.name),
    store: new TapStore(dataFolder(), (message) => tell(printable(`loopscope: ${message}`))),
  };
  await (url === undefined ? tapCommand(command, settings) : tapAddress(url, options, settings));
}
