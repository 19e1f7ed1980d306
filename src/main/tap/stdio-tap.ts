import { basename } from 'node:path';
import type { Readable, Writable } from 'node:stream';
import { StringDecoder } from 'node:string_decoder';
import { setTimeout as sleep } from 'node:timers/promises';
import { startChild, type Child, type Exit } from '../children/child.ts';
import { Lines } from './lines.ts';
import { Session, type TapSettings } from './session.ts';

/** How long a server may stay once it is told to go and has answered all, and at the most. */
const GRACE_MS = 3000;
const MAX_DRAIN_MS = 60_000;
const POLL_MS = 100;
const LINE_END = /\r?\n$/;

export interface StdioTapOptions extends TapSettings {
  command: string;
  args: string[];
  env: Record<string, string>;
  /** The client's side. */
  input: Readable;
  output: Writable;
  errors: Writable;
}

export interface StdioTap {
  /** Passes a signal on, and ends a server that then stays. */
  signal(signal: NodeJS.Signals): void;
  /** Resolves when the server and all that it started are gone. */
  exited: Promise<Exit>;
  /** Resolves after that, when the trace is stored. */
  recorded: Promise<void>;
}

interface Relay {
  write(bytes: Buffer): void;
  /** Null when nothing is edited: bytes then pass as they come, and not line by line. */
  edit: ((frame: string) => string) | null;
  /** Hears of a frame after it has passed. */
  record(original: string, edited: string): void;
}

function relay(source: Readable, { write, edit, record }: Relay): Lines {
  const lines = new Lines({
    unread: (bytes) => edit && write(bytes),
    line(bytes) {
      const line = bytes.toString();
      const frame = line.replace(LINE_END, '');
      const edited = edit?.(frame) ?? frame;
      if (edit) write(edited === frame ? bytes : Buffer.from(edited + line.slice(frame.length)));
      if (frame.trim() !== '') record(frame, edited);
    },
  });
  source.on('data', (chunk: Buffer) => {
    if (!edit) write(chunk);
    lines.write(chunk);
  });
  return lines;
}

/** `npx -y @scope/server-files` is better known by its package than as npx. */
function nameOf(command: string, args: readonly string[]): string {
  const isLauncher = /^(?:npx|uvx?|bunx?|node|deno|python[\d.]*)(?:\.\w+)?$/.test(
    basename(command),
  );
  const program = isLauncher && args.find((arg) => /^(?!run$)[\w@./\\][^\s=]*$/.test(arg));
  return basename(program || command);
}

function connect(child: Child, session: Session, options: StdioTapOptions) {
  const { editor, input, output, errors } = options;
  const requests = relay(input, {
    write: (bytes) => void child.stdin.write(bytes),
    edit: editor.isActive ? (frame) => editor.forServer(frame) : null,
    record: (_, edited) => session.fromClient(edited),
  });
  const replies = relay(child.stdout, {
    write: (bytes) => void output.write(bytes),
    edit: editor.isActive ? (frame) => editor.forClient(frame) : null,
    record: (original) => session.fromServer(original) || session.log('stdout', `${original}\n`),
  });
  const decoder = new StringDecoder();
  child.stderr.on('data', (chunk: Buffer) => {
    errors.write(chunk);
    session.log('stderr', decoder.write(chunk));
  });
  return { requests, replies };
}

export async function startStdioTap(options: StdioTapOptions): Promise<StdioTap> {
  const { command, args, env, input, output, store } = options;
  store.learnSecrets({ named: env, args });
  const child = await startChild({ command, args, env, baseFolder: process.cwd() });
  const session = new Session(options, nameOf(command, args));
  const { requests, replies } = connect(child, session, options);
  let wasTold = false;

  async function endSoon(waitsForAnswers: boolean): Promise<void> {
    const deadline = performance.now() + MAX_DRAIN_MS;
    while (waitsForAnswers && session.isWaiting && performance.now() < deadline) {
      await sleep(POLL_MS, undefined, { ref: false });
    }
    await sleep(GRACE_MS, undefined, { ref: false });
    wasTold = true;
    await child.end();
  }

  const onInputEnd = () => {
    requests.end();
    child.stdin.end();
    void endSoon(true);
  };
  input.once('end', onInputEnd).once('error', onInputEnd);
  output.on('error', () => {
    wasTold = true;
    void child.end();
  });

  const finished = child.ended.then(async (how) => {
    replies.end();
    const exit = await child.exit;
    const hasFailed = !wasTold && exit.status !== 0;
    const recording = session.end(hasFailed ? `The server ${how}.` : null);
    await child.end();
    return { exit, recording };
  });
  return {
    signal(signal) {
      wasTold = true;
      child.signal(signal);
      void endSoon(false);
    },
    exited: finished.then(({ exit }) => exit),
    recorded: finished.then(({ recording }) => recording),
  };
}
