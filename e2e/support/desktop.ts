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
  /** Asks nothing, as when the `loopscope` command is stopped. */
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
        await app.evaluate(() => process.emit('message', 'quit', null)).catch(() => undefined);
        await app.close();
      };
      quits.push(quit);
      const window = await app.firstWindow();
      pageErrors.watch(window);
      // The shell answers the page's objection to closing, so Playwright must not.
      window.on('dialog', () => {});
      await window.getByRole('button', { name: 'New run' }).first().waitFor();
      return { app, main, window, quit };
    });
    for (const quit of quits) await quit();
  },
});

export function clickMenu({ main }: Desktop, id: string): Promise<void> {
  return main.evaluate(
    ({ Menu }, id) => Menu.getApplicationMenu()?.getMenuItemById(id)?.click(),
    id,
  );
}

/** The file names under File > Open Recent. */
export function recentFiles({ main }: Desktop): Promise<string[]> {
  return main.evaluate(({ Menu }) => {
    const items = Menu.getApplicationMenu()?.getMenuItemById('recent')?.submenu?.items ?? [];
    return items.flatMap(({ label }) => /^(.+?) \(/.exec(label)?.[1] ?? []);
  });
}

export function openRecent({ main }: Desktop, index: number): Promise<void> {
  return main.evaluate(({ Menu }, index) => {
    Menu.getApplicationMenu()?.getMenuItemById('recent')?.submenu?.items[index]?.click();
  }, index);
}

/** Takes the place of the user at each message box, and presses the buttons with these labels. */
export async function answerQuestions({ main }: Desktop, ...presses: string[]) {
  const asked = await main.evaluateHandle(({ dialog }, presses) => {
    const messages: string[] = [];
    dialog.showMessageBoxSync = (_window, { message, buttons }) => {
      messages.push(message);
      return buttons.findIndex((label) => label.endsWith(presses[messages.length - 1]));
    };
    dialog.showMessageBox = async (window, options) => ({
      response: dialog.showMessageBoxSync(window, options),
    });
    return messages;
  }, presses);
  return () => asked.jsonValue();
}
