import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { SetupError } from '../../bin/launcher/messages.js';
import type { Command } from '../../bin/launcher/programs.js';
import { type Child, startChild } from '../../src/main/children/child.ts';

/** Someone with a folder outside the checkout, and the Node that is on the PATH. */
export class User implements Disposable {
  readonly #top = realpathSync.native(mkdtempSync(join(tmpdir(), 'loopscope-shipped-')));
  readonly folder = join(this.#top, 'mon café');
  readonly home = join(this.folder, 'data');
  readonly env: Record<string, string> = {
    ...(process.env as Record<string, string>),
    LOOPSCOPE_HOME: this.home,
    LOOPSCOPE_KEYCHAIN: 'off',
  };

  constructor() {
    mkdirSync(this.folder);
  }

  path(...segments: string[]): string {
    return join(this.folder, ...segments);
  }

  start([command, ...args]: Command, env: Record<string, string> = {}): Promise<Child> {
    return startChild({ command, args, env: { ...this.env, ...env }, baseFolder: this.folder });
  }

  /** Returns what the command printed. It must succeed. */
  async run(command: Command, env?: Record<string, string>): Promise<string> {
    const child = await this.start(command, env);
    const [output, errors] = await Promise.all([text(child.stdout), text(child.stderr)]);
    if ((await child.exit).status === 0) return output;
    throw new SetupError(`${command.join(' ')} ${await child.ended}.\n${output}${errors}`);
  }

  [Symbol.dispose](): void {
    rmSync(this.#top, { recursive: true, force: true, maxRetries: 10 });
  }
}
