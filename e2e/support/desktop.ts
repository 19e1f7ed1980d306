import { _electron, type ElectronApplication, type JSHandle, type Page } from '@playwright/test';
import { electronFlags, findElectron } from '../../src/main/cli/electron-binary.ts';
import { installPath } from '../../src/main/install-paths.ts';
import { test as base } from './core.ts';

export const electronBinary = String(findElectron());
export const electronArgs = [installPath(), ...electronFlags(), '--disable-background-networking'];

export interface Desktop {
  app: ElectronApplication;
  /** The `electron` module in the main process. */
  main: JSHandle<typeof import('electron')>;
  window: Page;
  quit(): Promise<void>;
}

/** Adds `openDesktop`, which starts the built shell on the data folder of `core`. */
export const test = base.extend<{ openDesktop: (...args: string[]) => Promise<Desktop> }>({
  openDesktop: async ({ core, pageErrors }, provide) => {
    const quits: Desktop['quit'][] = [];
    await provide(async (...args) => {
      const app = await _electron.launch({
        executablePath: electronBinary,
        args: [...electronArgs, ...args],
        env: core.env,
      });
      // Playwright finds the module through process.getBuiltinModule, which Electron 25 lacks.
      const main = await app.evaluateHandle((found) =>
        found.app ? found : process.mainModule?.require('electron'),
      );
      const quit = async () => {
        await main.evaluate((electron) => electron.app.quit()).catch(() => undefined);
        await app.close();
      };
      quits.push(quit);
      const window = await app.firstWindow();
      pageErrors.watch(window);
      await window.getByRole('button', { name: 'New run' }).first().waitFor();
      return { app, main, window, quit };
    });
    for (const quit of quits) await quit();
  },
});
