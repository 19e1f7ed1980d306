import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { SetupError } from '../../bin/launcher/messages.js';
import { entryPath } from '../../src/main/install-paths.ts';
import { messageOf } from '../../src/shared/errors.ts';
import { clip } from '../../src/shared/text.ts';
import { commandCases, requestCases } from './cases.ts';

const MEMORY_CAP_KILOBYTES = 2 ** 20;
const MEMORY_POLL_MS = 20;
const CPU_CAP_SECONDS = 15;
/** For one that waits without using the CPU. */
const TIME_CAP_MS = 120_000;
const STACK_TRACE = /^\s+at .*:\d+/m;

/** `ulimit` cannot cap memory: it would count what V8 reserves and never touches. */
function capMemory(child: ChildProcess): void {
  const timer = setInterval(async () => {
    const status = await readFile(`/proc/${child.pid}/status`, 'utf8').catch(() => '');
    if (Number(/VmHWM:\s*(\d+)/.exec(status)?.[1]) > MEMORY_CAP_KILOBYTES) child.kill('SIGKILL');
  }, MEMORY_POLL_MS);
  child.once('exit', () => clearInterval(timer));
}

function startCapped(folder: string, args: string[], timeout?: number) {
  const script = `ulimit -t ${CPU_CAP_SECONDS} && exec "$@"`;
  const command = [process.execPath, entryPath('cli'), ...args];
  const child = spawn('/bin/sh', ['-c', script, 'sh', ...command], {
    env: { ...process.env, LOOPSCOPE_HOME: join(folder, 'home'), LOOPSCOPE_KEYCHAIN: 'off' },
    stdio: ['ignore', 'pipe', 'pipe'],
    killSignal: 'SIGKILL',
    timeout,
  });
  capMemory(child);
  return child;
}

type Check = (name: string, work: () => Promise<[passed: boolean, said: string]>) => Promise<void>;

async function checkCommands(folder: string, check: Check): Promise<void> {
  for (const { name, args, status, says } of commandCases(folder)) {
    await check(name, async () => {
      const child = startCapped(folder, args, TIME_CAP_MS);
      const [errors, output, [code, signal]] = await Promise.all([
        text(child.stderr),
        text(child.stdout),
        once(child, 'close'),
      ]);
      const said = (errors + output).replaceAll(folder, '');
      const passed = code === status && says.test(said) && !STACK_TRACE.test(said);
      return [passed, `${code ?? signal} ${said}`];
    });
  }
}

async function checkServer(folder: string, check: Check): Promise<void> {
  const child = startCapped(folder, ['serve', '--port', '0', '--no-open', '--json']);
  const ended = once(child, 'exit');
  const inTime = () => ({ signal: AbortSignal.timeout(TIME_CAP_MS) });
  try {
    const [line] = await once(createInterface(child.stdout), 'line', inTime());
    const { origin, token } = JSON.parse(line);
    for (const { name, status, ...sent } of requestCases()) {
      await check(name, async () => {
        const response = await fetch(`${origin}/v1/traces`, {
          method: 'POST',
          ...sent,
          ...inTime(),
        });
        const said = `${response.status} ${await response.text()}`;
        const headers = { authorization: `Bearer ${token}` };
        const health = await fetch(`${origin}/api/health`, { headers, ...inTime() });
        return [response.status === status && health.ok, said];
      });
    }
  } finally {
    child.kill('SIGKILL');
    await ended;
  }
}

/** Gives the built command and server input that is far past each limit. */
export async function checkLimits(): Promise<void> {
  if (process.platform !== 'linux') throw new SetupError('The cap on memory needs Linux.');
  const folder = mkdtempSync(join(tmpdir(), 'loopscope-limits-'));
  let failures = 0;
  const check: Check = async (name, work) => {
    const startedAt = performance.now();
    const [passed, said] = await work().catch((error) => [false, messageOf(error)] as const);
    const seconds = ((performance.now() - startedAt) / 1000).toFixed(1).padStart(5);
    console.log(
      `${passed ? 'ok    ' : 'FAILED'} ${seconds} s  ${name}: ${clip(said, passed ? 100 : 600)}`,
    );
    if (!passed) failures++;
  };
  try {
    await checkCommands(folder, check);
    await checkServer(folder, check);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
  if (failures > 0) throw new SetupError('Some input was not refused within the caps.');
}
