import type { BrowserWindow } from 'electron';
import type { ShellRequest } from '../../shared/api/desktop-bridge.ts';
import type { CoreAddress } from '../server/address.ts';
import { CHANNELS } from './channels.ts';
import type { Memory } from './memory.ts';

export interface ConnectedCore extends CoreAddress {
  /** True when it runs inside the app, and so ends with it. */
  isOwn: boolean;
}

/** What every part of the desktop shell works with. */
export interface Shell {
  window: BrowserWindow;
  core: ConnectedCore;
  memory: Memory;
}

export function askPage({ window }: Shell, request: ShellRequest): void {
  if (window.isDestroyed()) return;
  const { webContents } = window;
  const send = () => webContents.send(CHANNELS.request, request);
  if (webContents.isLoadingMainFrame()) webContents.once('did-stop-loading', send);
  else send();
}
