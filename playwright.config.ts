import { defineConfig, type Project } from '@playwright/test';
import { CHROMIUM_FLAGS, findChromium } from './scripts/chromium.ts';
import { useRealTempFolder } from './scripts/real-temp-folder.ts';
import { findElectron, hasDisplay } from './src/main/cli/electron-binary.ts';

const DESKTOP_SPEC = 'desktop.spec.ts';

// The cores that the specs start inherit this, so none touches the developer's keychain.
process.env.LOOPSCOPE_KEYCHAIN = 'off';
useRealTempFolder();

const browserProject: Project = {
  name: 'browser',
  testIgnore: DESKTOP_SPEC,
  use: {
    viewport: { width: 1440, height: 900 },
    screenshot: 'only-on-failure',
    // Without a GPU, animation costs processor time. The specs of moving things turn it on.
    reducedMotion: 'reduce',
    launchOptions: {
      executablePath: findChromium(),
      args: CHROMIUM_FLAGS,
    },
  },
};

export default defineConfig({
  testDir: 'e2e',
  testMatch: '*.spec.ts',
  // Each spec has a core and a data folder of its own.
  workers: 2,
  forbidOnly: true,
  reporter: 'list',
  // The specs are few and long, and must pass on a slow, loaded machine.
  timeout: 300_000,
  expect: { timeout: 30_000 },
  projects: [
    browserProject,
    ...(findElectron() && hasDisplay() ? [{ name: 'desktop', testMatch: DESKTOP_SPEC }] : []),
  ],
});
