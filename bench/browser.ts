import { chromium, type Browser, type Page } from '@playwright/test';
import { CHROMIUM_FLAGS, provideChromium } from '../scripts/chromium.ts';

/** Every other host fails at once. Playwright's own interception would slow each request. */
const LOOPBACK_ONLY = [
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  '--no-proxy-server',
];

/** A headless Chromium that reaches only 127.0.0.1. `await using` closes it. */
export async function launchBrowser(...flags: string[]): Promise<Browser> {
  const args = [...CHROMIUM_FLAGS, ...LOOPBACK_ONLY, ...flags];
  // Playwright would take these signals for itself, and the benchmark would go on.
  const signals = { handleSIGTERM: false, handleSIGHUP: false };
  return chromium.launch({ executablePath: await provideChromium(), args, ...signals });
}

/** A page with nothing cached. */
export async function freshPage(browser: Browser): Promise<Page> {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  // On a machine with no network, some pages would wait for one before asking their own server.
  await page.addInitScript("Object.defineProperty(navigator, 'onLine', { get: () => true })");
  return page;
}
