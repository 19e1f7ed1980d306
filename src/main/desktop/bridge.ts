import { type BrowserWindow, dialog, type IpcMainInvokeEvent, shell } from 'electron';
import { isOwnPage, isWebLink } from './addresses.ts';
import { CHANNELS } from './channels.ts';

async function chooseAgentFile(window: BrowserWindow): Promise<string | null> {
  const { filePaths } = await dialog.showOpenDialog(window, {
    title: 'Choose an agent file',
    properties: ['openFile'],
    filters: [
      { name: 'Agent files', extensions: ['json', 'jsonc'] },
      { name: 'All files', extensions: ['*'] },
    ],
  });
  return filePaths[0] ?? null;
}

/** Answers the preload, but only for this window's top frame while it shows the app. */
export function answerBridge(window: BrowserWindow, origin: string): void {
  const { ipc } = window.webContents;
  const isFromApp = ({ senderFrame }: Pick<IpcMainInvokeEvent, 'senderFrame'>) =>
    senderFrame?.parent === null && isOwnPage(senderFrame.url, origin);

  ipc.handle(CHANNELS.chooseAgentFile, (event) => {
    if (!isFromApp(event)) throw new Error("Only Loopscope's own page may choose a file.");
    return chooseAgentFile(window);
  });
  ipc.on(CHANNELS.openLink, (event, url: unknown) => {
    if (!isFromApp(event) || !isWebLink(url, origin)) return;
    shell
      .openExternal(url)
      .catch(() => dialog.showErrorBox('No browser could open this link', url));
  });
}
