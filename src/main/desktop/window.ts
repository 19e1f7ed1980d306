import { join } from 'node:path';
import { app, BrowserWindow, nativeTheme, screen, type WebContents } from 'electron';
import { installPath } from '../install-paths.ts';
import { isOwnPage } from './addresses.ts';
import { type Bounds, centredIn, keptWithin } from './bounds.ts';
import type { Memory } from './memory.ts';

/** The page's own canvas colours, shown until it paints and while the window is resized. */
const BACKGROUNDS = { dark: '#0f0f13', light: '#f7f7f9' };
const FIRST_SIZE = { width: 1440, height: 900 };
const SETTLE_MS = 500;
const ALLOWED_PERMISSION = 'clipboard-sanitized-write';

export const ICON_PATH = installPath('resources', 'icon.png');

function confine(contents: WebContents, origin: string): void {
  const stayInApp = (event: { preventDefault(): void }, url: string) => {
    if (!isOwnPage(url, origin)) event.preventDefault();
  };
  contents.on('will-navigate', stayInApp);
  contents.on('will-redirect', stayInApp);
  contents.setWindowOpenHandler(() => ({ action: 'deny' }));

  const { session } = contents;
  session.setPermissionCheckHandler((_, permission) => permission === ALLOWED_PERMISSION);
  session.setPermissionRequestHandler((_, permission, answer) =>
    answer(permission === ALLOWED_PERMISSION),
  );
  // With any language set, Chromium downloads its dictionary.
  session.setSpellCheckerLanguages([]);
}

/** The display that it was last on may be gone, or smaller. */
function startingBounds(last: Bounds | null): Bounds {
  return last
    ? keptWithin(last, screen.getDisplayMatching(last).workArea)
    : centredIn(FIRST_SIZE, screen.getPrimaryDisplay().workArea);
}

function rememberBounds(window: BrowserWindow, memory: Memory): void {
  let timer: NodeJS.Timeout | undefined;
  const keep = () => {
    clearTimeout(timer);
    if (window.isDestroyed() || window.isMinimized()) return;
    memory.keep({ bounds: window.getNormalBounds(), isMaximized: window.isMaximized() });
  };
  const keepSoon = () => {
    clearTimeout(timer);
    timer = setTimeout(keep, SETTLE_MS);
  };
  window.on('resize', keepSoon).on('move', keepSoon).on('close', keep);
}

export function bringForward(window: BrowserWindow): void {
  if (window.isMinimized()) window.restore();
  window.show();
  window.focus();
}

/** A window that can show the app at this origin and nothing else. */
export function createWindow(origin: string, memory: Memory): BrowserWindow {
  const { bounds, isMaximized } = memory.now;
  const window = new BrowserWindow({
    title: 'Loopscope',
    icon: ICON_PATH,
    ...startingBounds(bounds),
    minWidth: 720,
    minHeight: 480,
    show: false,
    backgroundColor: nativeTheme.shouldUseDarkColors ? BACKGROUNDS.dark : BACKGROUNDS.light,
    webPreferences: {
      preload: join(app.getAppPath(), 'out', 'preload', 'index.cjs'),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      spellcheck: false,
    },
  });
  confine(window.webContents, origin);
  window.once('ready-to-show', () => {
    if (isMaximized) window.maximize();
    window.show();
    rememberBounds(window, memory);
  });
  return window;
}
