import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { app, dialog } from 'electron';
import { messageOf } from '../../shared/errors.ts';
import { dataFolder } from '../data-folder.ts';
import type { CoreAddress } from '../server/address.ts';
import { answerBridge } from './bridge.ts';
import { connectToCore } from './core.ts';
import { installMenu } from './menu.ts';
import { createWindow, ICON_PATH } from './window.ts';

function pageUrl(core: CoreAddress, traceId: string): string {
  const url = new URL(core.url);
  if (traceId) url.searchParams.set('trace', traceId);
  return url.href;
}

/** Started by `loopscope`, the app ends with that command: gently if asked, at once if killed. */
function followCommand(): void {
  process.on('message', () => app.quit());
  process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));
}

async function openWindow(home: string, traceId: string): Promise<void> {
  const [core] = await Promise.all([connectToCore(home), app.whenReady()]);
  const window = createWindow(core.origin);
  app.dock?.setIcon(ICON_PATH);
  answerBridge(window, core.origin);
  installMenu(window);

  app.on('second-instance', (_event, _argv, _cwd, askedFor) => {
    if (Array.isArray(askedFor) && askedFor[0]) void window.loadURL(pageUrl(core, askedFor[0]));
    if (window.isMinimized()) window.restore();
    window.focus();
  });

  await window.loadURL(pageUrl(core, traceId)).catch((error: { code?: string }) => {
    // Electron's own message quotes the address, token and all.
    const wasClosed = window.isDestroyed() || error.code === 'ERR_ABORTED';
    if (!wasClosed) throw new Error(`The page at ${core.origin} did not load (${error.code}).`);
  });
  process.send?.('opened');
}

async function start(): Promise<void> {
  const home = dataFolder();
  const traceId = app.commandLine.getSwitchValue('trace-id');
  // The single-instance lock lives in this folder, so each data folder gets one window.
  const profile = join(home, 'window');
  mkdirSync(profile, { recursive: true, mode: 0o700 });
  app.setPath('userData', profile);
  if (!app.requestSingleInstanceLock([traceId])) return app.quit();

  app.on('window-all-closed', () => app.quit());
  followCommand();
  await openWindow(home, traceId);
}

start().catch(async (error: unknown) => {
  process.stderr.write(`${messageOf(error)}\n`);
  await app.whenReady();
  dialog.showErrorBox('Loopscope could not start', messageOf(error));
  app.exit(1);
});
