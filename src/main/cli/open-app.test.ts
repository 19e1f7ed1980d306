import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { beforeEach, expect, test, vi } from 'vitest';
import { installPath } from '../install-paths.ts';
import { isPosix } from '../testing/platform.ts';
import { hasDisplay } from './electron-binary.ts';
import { openApp } from './open-app.ts';
import { serve } from './serve.ts';

// The real `serve` would take the default port and open the developer's browser.
vi.mock('./serve.ts', () => ({ serve: vi.fn() }));
vi.mock('./electron-binary.ts', async (original) => ({
  ...(await original()),
  hasDisplay: vi.fn(),
}));

let home: string;
let said: string;

beforeEach(() => {
  home = mkdtempSync(join(tmpdir(), 'loopscope-open-'));
  said = '';
  vi.mocked(serve).mockClear();
  vi.mocked(hasDisplay).mockReturnValue(true);
  vi.spyOn(process.stderr, 'write').mockImplementation((text) => Boolean((said += text)));
  vi.stubEnv('LOOPSCOPE_ELECTRON', join(home, 'electron'));
  return () => {
    vi.restoreAllMocks();
    vi.unstubAllEnvs();
    process.exitCode = 0;
    rmSync(home, { recursive: true });
  };
});

/** Puts a script in Electron's place. Its `note` leaves a value for the test. */
function electronDoes(code: string): void {
  const note = `const note = (value) => require('fs').writeFileSync(process.env.LOOPSCOPE_HOME + '/note', JSON.stringify(value));`;
  writeFileSync(join(home, 'electron'), `#!/usr/bin/env node\n${note}\n${code}`, { mode: 0o755 });
}

/** Windows starts no script as a program. */
const withScript = test.runIf(isPosix);

const noted = () => JSON.parse(readFileSync(join(home, 'note'), 'utf8'));

withScript('starts Electron on the app, the data folder, the trace and its file', async () => {
  vi.stubEnv('ELECTRON_RUN_AS_NODE', '1');
  electronDoes(
    `note({ args: process.argv.slice(2), asNode: 'ELECTRON_RUN_AS_NODE' in process.env })`,
  );
  await openApp({ home, traceId: 'abc' }, ['a.json']);
  expect(noted()).toEqual({
    args: expect.arrayContaining([installPath(), '--trace-id=abc', '--imported=a.json']),
    asNode: false,
  });
  expect(serve).not.toHaveBeenCalled();
  expect(said).toBe('');
});

test('serves the browser when there is no display', async () => {
  vi.mocked(hasDisplay).mockReturnValue(false);
  await openApp({ home, traceId: 'abc' });
  expect(said).toBe('There is no display, so Loopscope is served to your browser instead.\n');
  expect(serve).toHaveBeenCalledWith({ home, traceId: 'abc', open: false, json: false });
});

withScript(
  "serves the browser when Electron cannot start, and gives Electron's reason",
  async () => {
    electronDoes(
      `console.error('noise\\n[12:FATAL:main.cc] libnss3.so is missing'); process.exitCode = 127`,
    );
    await openApp({ home });
    expect(said).toMatch(/^Electron could not start \(libnss3\.so is missing\), so [^\n]+\n$/);
    expect(serve).toHaveBeenCalledWith({ home, open: true, json: false });
  },
);

test('serves the browser when the binary is missing', async () => {
  await openApp({ home });
  expect(said).toContain('ENOENT');
  expect(serve).toHaveBeenCalledOnce();
});

withScript('reports a window that crashes after it opened, and serves nothing', async () => {
  electronDoes(`process.send('opened', () => process.exit(3))`);
  await openApp({ home });
  expect(said).toBe('The window closed unexpectedly (status 3).\n');
  expect(process.exitCode).toBe(1);
  expect(serve).not.toHaveBeenCalled();
});

withScript('asks the window to quit when the command is stopped', async () => {
  electronDoes(`process.once('message', (message) => note(message)); note('listening')`);
  const opening = openApp({ home });
  await expect.poll(() => existsSync(join(home, 'note'))).toBe(true);
  process.emit('SIGHUP');
  await opening;
  expect(noted()).toBe('quit');
});
