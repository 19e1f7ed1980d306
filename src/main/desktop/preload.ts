import { contextBridge, ipcRenderer } from 'electron';
import type { DesktopBridge, MenuCommand } from '../../shared/api/desktop-bridge.ts';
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

const RIGHT_BUTTON = 2;

const bridge: DesktopBridge = {
  chooseAgentFile: () => ipcRenderer.invoke(CHANNELS.chooseAgentFile),
  onMenuCommand(listener) {
    const relay = (_event: unknown, command: MenuCommand) => listener(command);
    ipcRenderer.on(CHANNELS.menuCommand, relay);
    return () => void ipcRenderer.removeListener(CHANNELS.menuCommand, relay);
  },
};

/** Only here can a user's click be told from a script's, so only here are links opened. */
function openClickedLink({ isTrusted, button, target }: Click): void {
  const link = target.closest?.('a[href]');
  if (link && isTrusted && button !== RIGHT_BUTTON) ipcRenderer.send(CHANNELS.openLink, link.href);
}

contextBridge.exposeInMainWorld('loopscopeDesktop', bridge);
addEventListener('click', openClickedLink, true);
addEventListener('auxclick', openClickedLink, true);
