import { type BrowserWindow, dialog, type IpcMainInvokeEvent, shell as system } from 'electron';
import { isOwnPage, isWebLink } from './addresses.ts';
import { CHANNELS } from './channels.ts';
import { pageSettingsSchema } from './memory.ts';
import type { Shell } from './shell.ts';
import { ALL_FILES, type TraceFiles } from './trace-files.ts';

async function chooseAgentFile(window: BrowserWindow): Promise<string | null> {
  const { filePaths } = await dialog.showOpenDialog(window, {
    title: 'Choose an agent file',
    properties: ['openFile'],
    filters: [{ name: 'Agent files', extensions: ['json', 'jsonc'] }, ALL_FILES],
  });
  return filePaths[0] ?? null;
}

/** Answers the preload, but only for this window's top frame while it shows the app. */
export function answerBridge({ window, core, memory }: Shell, files: TraceFiles): void {
  const { origin, token } = core;
  const { ipc } = window.webContents;
  const isFromApp = ({ senderFrame }: Pick<IpcMainInvokeEvent, 'senderFrame'>) =>
    senderFrame?.parent === null && isOwnPage(senderFrame.url, origin);
  const handle = (channel: string, answer: (value: unknown) => unknown) =>
    ipc.handle(channel, (event, value: unknown) => {
      if (!isFromApp(event)) throw new Error("Only Loopscope's own page may ask for that.");
      return answer(value);
    });
  const on = (channel: string, act: (value: unknown) => unknown) =>
    ipc.on(channel, (event, value: unknown) => void (isFromApp(event) && act(value)));

  handle(CHANNELS.chooseAgentFile, () => chooseAgentFile(window));
  on(CHANNELS.chooseTraceFiles, () => files.choose());

  // The page imports one file at a time.
  let importing: AbortController | undefined;
  on(CHANNELS.stopImport, () => importing?.abort());
  handle(CHANNELS.importFile, (path) => {
    importing = new AbortController();
    return files.import(String(path), {
      signal: importing.signal,
      onProgress(progress) {
        if (!window.isDestroyed()) window.webContents.send(CHANNELS.importProgress, progress);
      },
    });
  });

  on(CHANNELS.openLink, (url) => {
    if (!isWebLink(url, origin)) return;
    system
      .openExternal(url)
      .catch(() => dialog.showErrorBox('No browser could open this link', url));
  });

  // The page waits for these two, so each is answered whoever asks.
  ipc.on(CHANNELS.loadSettings, (event) => {
    const { page } = memory.now;
    event.returnValue = isFromApp(event) && page && page.origin !== origin ? page.settings : [];
  });
  ipc.on(CHANNELS.saveSettings, (event, value: unknown) => {
    const settings = pageSettingsSchema.safeParse(value).data?.filter(([, text]) => text !== token);
    if (isFromApp(event) && settings) memory.keep({ page: { origin, settings } });
    event.returnValue = null;
  });
}
