import { contextBridge, ipcRenderer } from 'electron';
import type { DesktopBridge, ShellRequest } from '../../shared/api/desktop-bridge.ts';
import type { ImportProgress } from '../../shared/import/outcome.ts';
import { CHANNELS } from './channels.ts';

// src/main is checked without the DOM's types, and this is all of the DOM that the preload uses.
interface Click {
  isTrusted: boolean;
  button: number;
  target: { closest?(selector: string): { href: string } | null };
}
declare function addEventListener(
  type: string,
  listener: (click: Click) => void,
  capture: boolean,
): void;
declare const localStorage: { setItem(key: string, value: string): void };
declare const location: { protocol: string };

const RIGHT_BUTTON = 2;

const unheard: ShellRequest[] = [];
let onRequest: ((request: ShellRequest) => void) | undefined;

const bridge: DesktopBridge = {
  chooseAgentFile: () => ipcRenderer.invoke(CHANNELS.chooseAgentFile),
  chooseTraceFiles: () => ipcRenderer.send(CHANNELS.chooseTraceFiles),
  importFile(path, onProgress) {
    const relay = (_event: unknown, progress: ImportProgress) => onProgress(progress);
    ipcRenderer.on(CHANNELS.importProgress, relay);
    return ipcRenderer
      .invoke(CHANNELS.importFile, path)
      .finally(() => ipcRenderer.removeListener(CHANNELS.importProgress, relay));
  },
  stopImport: () => ipcRenderer.send(CHANNELS.stopImport),
  onRequest(listener) {
    onRequest = listener;
    for (const request of unheard.splice(0)) listener(request);
    return () => (onRequest = undefined);
  },
};

/** Storage belongs to a port, so pane sizes and the theme would be lost when the core's changes. */
function carrySettings(): void {
  const settings: [string, string][] = ipcRenderer.sendSync(CHANNELS.loadSettings);
  for (const [key, value] of settings) localStorage.setItem(key, value);
  const save = () => void ipcRenderer.sendSync(CHANNELS.saveSettings, Object.entries(localStorage));
  addEventListener('beforeunload', save, true);
}

/** Only here can a user's click be told from a script's, so only here are links opened. */
function openClickedLink({ isTrusted, button, target }: Click): void {
  const link = target.closest?.('a[href]');
  if (link && isTrusted && button !== RIGHT_BUTTON) ipcRenderer.send(CHANNELS.openLink, link.href);
}

contextBridge.exposeInMainWorld('loopscopeDesktop', bridge);
ipcRenderer.on(CHANNELS.request, (_event, request: ShellRequest) => {
  if (onRequest) onRequest(request);
  else unheard.push(request);
});
if (location.protocol === 'http:') carrySettings();
addEventListener('click', openClickedLink, true);
addEventListener('auxclick', openClickedLink, true);
