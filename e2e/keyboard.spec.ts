import type { Locator } from '@playwright/test';
import edits from '../resources/examples/weather.edits.json' with { type: 'json' };
import { App } from './pages/app.ts';
import { Inspector } from './pages/inspector.ts';
import { Trials } from './pages/trials.ts';
import { expect, test } from './support/core.ts';

const MAX_PRESSES = 40;

/** Presses the key until the focus is on the target or inside it. */
async function reach(target: Locator, key = 'Tab'): Promise<void> {
  await expect(target).toBeVisible();
  for (let presses = 0; presses < MAX_PRESSES; presses++) {
    if (await target.evaluate((element) => element.matches(':focus-within'))) return;
    await target.page().keyboard.press(key);
  }
  throw new Error(`${key} does not reach ${target.toString()}.`);
}

async function press(button: Locator, key?: string): Promise<void> {
  await reach(button, key);
  await button.page().keyboard.press('Enter');
}

test('the first fix is made with the keyboard alone', async ({ page, core }) => {
  const [app, inspector, trials] = [new App(page), new Inspector(page), new Trials(page)];
  const { keyboard } = page;
  await app.open(core);

  await test.step('run, and select the wrong choice', async () => {
    await expect(page.getByRole('button', { name: 'Run', exact: true })).toBeVisible();
    await reach(page.getByRole('textbox', { name: 'Message' }));
    await keyboard.insertText('Should I bring an umbrella in Tokyo?');
    await keyboard.press('Enter');
    await app.waitForEnd();
    await expect(inspector.header).toContainText('Model call 2');
    await keyboard.press('ArrowUp');
    await expect(inspector.header).toContainText('search_web');
    await keyboard.press('ArrowUp');
    await expect(inspector.header).toContainText('Model call 1');
  });

  await test.step('a dialog gives the focus back', async () => {
    await reach(page.locator('.split-panel:has(> .inspector)'), 'F6');
    const fork = inspector.root.getByRole('button', { name: 'Fork here' });
    await press(fork);
    await expect(page.getByRole('dialog', { name: /^Fork/ })).toBeVisible();
    await keyboard.press('Escape');
    await expect(fork).toBeFocused();
  });

  await test.step('edit the description, and Tab out of the editor', async () => {
    await press(trials.button('Try an edit'));
    await reach(trials.expected);
    await keyboard.type('get_weather');
    await expect(trials.expected).toHaveValue('get_weather');
    await press(trials.armsEditor.getByRole('button', { name: /^get_weather/ }));
    await reach(trials.editor.section('Description').locator('.monaco-editor'));
    await keyboard.press('ControlOrMeta+a');
    await keyboard.insertText(edits.get_weather.description);
    await press(trials.button('Start the trial'));
  });

  await test.step('read the verdict, and save', async () => {
    await expect(trials.verdicts).toContainText('Better');
    await press(trials.button('Save to Weather example'));
    await expect(trials.differences).toContainText('Weather example has this edit');
  });
});
