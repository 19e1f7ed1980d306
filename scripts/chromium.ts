import { existsSync } from 'node:fs';
import { say, SetupError } from '../bin/launcher/messages.js';
import { findProgram, packageProgram, startTool, succeeds } from '../bin/launcher/programs.js';

/** The headless shell draws no browser window, which makes it the quickest. */
const NAMES = [
  'chromium-headless-shell',
  'chromium',
  'chromium-browser',
  'google-chrome',
  'google-chrome-stable',
  'chrome',
];
/** Installers on macOS and Windows do not put the browser on the PATH. */
const USUAL_PLACES = [
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
  'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
];

/** With these the browser makes no requests of its own. */
export const CHROMIUM_FLAGS = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];

/** The browser that is named in the setting or installed on this machine. */
export function findChromium(): string | undefined {
  return (
    process.env.LOOPSCOPE_CHROMIUM ||
    (findProgram(...NAMES) ?? USUAL_PLACES.find((path) => existsSync(path)))
  );
}

async function fromPlaywright(): Promise<string | undefined> {
  const { chromium } = await import('@playwright/test');
  const path = chromium.executablePath();
  if (existsSync(path)) return path;
  say("No Chrome or Chromium was found. Trying Playwright's download.");
  const playwright = packageProgram('@playwright/test', 'playwright');
  const install = startTool([...playwright, 'install', '--no-shell', 'chromium']);
  return (await succeeds(install)) ? path : undefined;
}

async function fromDebian(): Promise<string | undefined> {
  const apt = findProgram('apt-get');
  if (!apt || process.getuid?.() !== 0) return undefined;
  say('Installing the chromium package.');
  const env = { DEBIAN_FRONTEND: 'noninteractive' };
  await succeeds(startTool([apt, 'update', '-qq']));
  await succeeds(
    startTool([apt, 'install', '-qq', '--no-install-recommends', 'chromium'], { env }),
  );
  return findChromium();
}

export async function provideChromium(): Promise<string> {
  const path = findChromium() ?? (await fromPlaywright()) ?? (await fromDebian());
  if (path) return path;
  throw new SetupError(
    'The browser tests need Chrome or Chromium. Install one, or set LOOPSCOPE_CHROMIUM to its path.',
  );
}
