import { _electron, type ElectronApplication, type Page } from '@playwright/test';
import { electronFlags, findElectron } from '../../src/main/cli/electron-binary.ts';
import { installPath } from '../../src/main/install-paths.ts';
import { test as base } from './core.ts';

export const electronBinary = String(findElectron());
export const electronArgs = [installPath(), ...electronFlags(), '--disable-background-networking'];

export interface Desktop {
  app: ElectronApplication;
  window: Page;
}

/** Adds `openDesktop`, which starts the built shell on the data folder of `core`. */
export const test = base.extend<{ openDesktop: (...args: string[]) => Promise<Desktop> }>({
  openDesktop: async ({ core, pageErrors }, provide) => {
    const apps: ElectronApplication[] = [];
    await provide(async (...args) => {
      const app = await _electron.launch({
        executablePath: electronBinary,
        args: [...electronArgs, ...args],
        env: core.env,
      });
      apps.push(app);
      const window = await app.firstWindow();
      pageErrors.watch(window);
      await window.getByRole('button', { name: 'New run' }).first().waitFor();
      return { app, window };
    });
    for (const app of apps) await app.close();
  },
});
