import { BrowserWindow, nativeTheme, type WebContents } from 'electron';
import { installPath } from '../install-paths.ts';
import { isOwnPage } from './addresses.ts';

/** The page's own canvas colours, shown until it paints and while the window is resized. */
const BACKGROUNDS = { dark: '#0f0f13', light: '#f7f7f9' };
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

/** A window that can show the app at this origin and nothing else. */
export function createWindow(origin: string): BrowserWindow {
  const window = new BrowserWindow({
    title: 'Loopscope',
    icon: ICON_PATH,
    width: 1440,
    height: 900,
    minWidth: 960,
    minHeight: 600,
    show: false,
    backgroundColor: nativeTheme.shouldUseDarkColors ? BACKGROUNDS.dark : BACKGROUNDS.light,
    webPreferences: {
      preload: installPath('out', 'preload', 'index.cjs'),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      spellcheck: false,
    },
  });
  confine(window.webContents, origin);
  window.once('ready-to-show', () => window.show());
  return window;
}
