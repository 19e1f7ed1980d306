import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { app, dialog } from 'electron';
import { messageOf } from '../../shared/errors.ts';
import { dataFolder } from '../data-folder.ts';
import { installPath } from '../install-paths.ts';
import { VERSION } from '../version.ts';
import { answerBridge } from './bridge.ts';
import { askBeforeClosing } from './closing.ts';
import { offerContextMenu } from './context-menu.ts';
import { connectToCore } from './core.ts';
import { APP_ID } from './identity.ts';
import { type Launch, packLaunch, readLaunch, unpackLaunch } from './launch.ts';
import { Memory } from './memory.ts';
import { installMenu } from './menu.ts';
import { notifyOfWaits } from './notifications.ts';
import { askPage, type Shell } from './shell.ts';
import { TraceFiles } from './trace-files.ts';
import { bringForward, createWindow, ICON_PATH } from './window.ts';

interface OpenWindow {
  shell: Shell;
  files: TraceFiles;
  closeNow(): void;
}

function introduceApp(): void {
  if (process.platform === 'win32') {
    // Only an installer registers the id.
    app.setAppUserModelId(app.isPackaged ? APP_ID : process.execPath);
  }
  if (!app.isPackaged) app.dock?.setIcon(ICON_PATH);
  app.setAboutPanelOptions({
    applicationName: 'Loopscope',
    applicationVersion: VERSION,
    iconPath: ICON_PATH,
  });
}

async function loadPage({ window, core }: Shell, traceId: string | null): Promise<void> {
  const url = new URL(core.url);
  if (traceId) url.searchParams.set('trace', traceId);
  await window.loadURL(url.href).catch((error: { code?: string }) => {
    // Electron's own message quotes the address, token and all.
    const wasClosed = window.isDestroyed() || error.code === 'ERR_ABORTED';
    if (!wasClosed) throw new Error(`The page at ${core.origin} did not load (${error.code}).`);
  });
}

async function openWindow(home: string, traceId: string | null): Promise<OpenWindow> {
  const [core] = await Promise.all([connectToCore(home), app.whenReady()]);
  introduceApp();
  const memory = new Memory(app.getPath('userData'));
  const shell = { window: createWindow(core.origin, memory), core, memory };
  const files: TraceFiles = new TraceFiles(shell, () => installMenu(shell, files));
  answerBridge(shell, files);
  installMenu(shell, files);
  offerContextMenu(shell.window);
  notifyOfWaits(shell);
  const closeNow = askBeforeClosing(shell);
  await loadPage(shell, traceId);
  return { shell, files, closeNow };
}

function serveLaunch({ shell, files }: OpenWindow, launch: Launch): void {
  if (shell.window.isDestroyed()) return;
  for (const path of launch.imported) files.addRecent(path);
  if (launch.traceId) askPage(shell, { type: 'show', trace: launch.traceId, step: null });
  files.open(launch.files);
}

async function start(): Promise<void> {
  const home = dataFolder();
  const launch = readLaunch(process.argv.slice(1), process.cwd(), installPath());
  // The single-instance lock lives in this folder, so each data folder gets one window.
  const profile = join(home, 'window');
  mkdirSync(profile, { recursive: true, mode: 0o700 });
  app.setPath('userData', profile);
  if (!app.requestSingleInstanceLock(packLaunch(launch))) return app.quit();

  const opening = openWindow(home, launch.traceId);
  // These can come before there is a window. A failure to open one is reported once, below.
  const whenOpen = (act: (open: OpenWindow) => void) => void opening.then(act, () => {});
  const launchAgain = (again: Launch | undefined) =>
    whenOpen((open) => {
      if (again) serveLaunch(open, again);
      if (!open.shell.window.isDestroyed()) bringForward(open.shell.window);
    });
  app.on('second-instance', (_event, _argv, _cwd, data) => launchAgain(unpackLaunch(data)));
  app.on('open-file', (event, path) => {
    event.preventDefault();
    launchAgain({ files: [path], imported: [], traceId: null });
  });
  app.on('window-all-closed', () => app.quit());
  // Started by `loopscope`, the app ends with that command: gently if asked, at once if killed.
  process.on('message', () => whenOpen(({ closeNow }) => closeNow()));
  process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));

  serveLaunch(await opening, { ...launch, traceId: null });
  process.send?.('opened');
}

start().catch(async (error: unknown) => {
  process.stderr.write(`${messageOf(error)}\n`);
  await app.whenReady();
  dialog.showErrorBox('Loopscope could not start', messageOf(error));
  app.exit(1);
});
