import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { test as base, expect, type Page } from '@playwright/test';
import { installPath } from '../../src/main/install-paths.ts';
import type { CoreAddress } from '../../src/main/server/address.ts';

const CLI = installPath('out', 'core', 'cli.js');

export interface CliResult {
  status: number | null;
  stdout: string;
  stderr: string;
}

/** The built `loopscope serve`, on a data folder of its own. */
export class Core implements CoreAddress {
  /** A scratch folder for the test's own files. Commands run in it. */
  readonly folder = mkdtempSync(join(tmpdir(), 'loopscope-e2e-'));
  readonly home = join(this.folder, 'home');
  readonly env = { ...process.env, LOOPSCOPE_HOME: this.home };
  url = '';
  origin = '';
  token = '';
  /** Whether a page's failure to reach this core is the test's own doing. */
  wasStopped = false;
  #process: ChildProcess | undefined;

  traceUrl(traceId: string): string {
    return `${this.origin}/?trace=${traceId}#token=${this.token}`;
  }

  /** Starts on a free port the first time, and on that same port afterwards. */
  async start(): Promise<void> {
    const port = this.origin ? new URL(this.origin).port : '0';
    const child = spawn(process.execPath, [CLI, 'serve', '--port', port, '--no-open', '--json'], {
      cwd: this.folder,
      env: this.env,
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    this.#process = child;
    let log = '';
    child.stderr.on('data', (text) => (log += text));
    const line = await new Promise<string>((resolve, reject) => {
      createInterface(child.stdout).once('line', resolve);
      child.once('close', () => reject(new Error(`serve ended before it was ready:\n${log}`)));
    });
    const { url, origin, token }: CoreAddress = JSON.parse(line);
    Object.assign(this, { url, origin, token });
  }

  async stop(signal: 'SIGTERM' | 'SIGKILL' = 'SIGTERM'): Promise<void> {
    const child = this.#process;
    if (!child || child.exitCode !== null || child.signalCode !== null) return;
    this.wasStopped = true;
    child.kill(signal);
    await once(child, 'exit');
  }

  async restart(signal?: 'SIGTERM' | 'SIGKILL'): Promise<void> {
    await this.stop(signal);
    await this.start();
  }

  /** Runs a command on the same data folder. */
  cli(...args: string[]): Promise<CliResult> {
    return new Promise((resolve) => {
      const options = { cwd: this.folder, env: this.env, maxBuffer: Infinity };
      const child = execFile(process.execPath, [CLI, ...args], options, (_, stdout, stderr) =>
        resolve({ status: child.exitCode, stdout, stderr }),
      );
      child.stdin?.end();
    });
  }

  /** Runs a command with `--json`, which must succeed, and returns what it printed. */
  async json<T>(...args: string[]): Promise<T> {
    const { status, stdout, stderr } = await this.cli(...args, '--json');
    expect(status, stderr).toBe(0);
    return JSON.parse(stdout);
  }

  async dispose(): Promise<void> {
    await this.stop();
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** Collects what pages log as errors or throw, so that a test fails on any it did not expect. */
export class PageErrors {
  readonly unexpected: string[] = [];
  readonly #allowed: RegExp[] = [];
  readonly #core: Core;

  constructor(core: Core) {
    this.#core = core;
  }

  /** Call before the step that causes the error, such as a request that the core refuses. */
  allow(pattern: RegExp): void {
    this.#allowed.push(pattern);
  }

  watch(page: Page): void {
    page.on('pageerror', (error) => this.#note(error.stack ?? error.message));
    page.on('console', (message) => {
      if (message.type() === 'error') this.#note(`${message.text()} (${message.location().url})`);
    });
  }

  #note(text: string): void {
    const isLostConnection = /net::ERR_(CONNECTION|INCOMPLETE|EMPTY|SOCKET)/.test(text);
    if (isLostConnection && this.#core.wasStopped) return;
    if (!this.#allowed.some((pattern) => pattern.test(text))) this.unexpected.push(text);
  }
}

export const test = base.extend<{ core: Core; pageErrors: PageErrors }>({
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  core: async ({}, provide) => {
    const core = new Core();
    try {
      await core.start();
      await provide(core);
    } finally {
      await core.dispose();
    }
  },

  pageErrors: async ({ core }, provide) => {
    const errors = new PageErrors(core);
    await provide(errors);
    expect(errors.unexpected, 'errors in the page').toEqual([]);
  },

  context: async ({ context, pageErrors }, provide) => {
    context.on('page', (page) => pageErrors.watch(page));
    await provide(context);
  },
});

export { expect };
