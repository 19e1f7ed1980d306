import { expect, type Locator, type Page } from '@playwright/test';
import { ToolEditor } from './edits.ts';

const RUN_TIMEOUT_MS = 60_000;

interface Expectation {
  /** A tool's name, or "No tool". */
  tool: string;
  arguments?: string;
}

async function fillExpectation(dialog: Locator, expectation: Expectation): Promise<void> {
  await dialog
    .getByRole('combobox', { name: 'Expected tool' })
    .selectOption({ label: expectation.tool });
  if (expectation.arguments) await dialog.getByLabel('Arguments').fill(expectation.arguments);
}

/** The Tests page, and the dialog that keeps a step as a test. */
export class Suites {
  readonly page: Page;
  readonly root: Locator;
  readonly dialog: Locator;
  readonly cases: Locator;
  readonly results: Locator;
  readonly runs: Locator;
  readonly editor: ToolEditor;

  constructor(page: Page) {
    this.page = page;
    this.root = page.locator('.suite-view');
    this.dialog = page.getByRole('dialog');
    const items = (name: string) =>
      this.root.getByRole('list', { name, exact: true }).getByRole('listitem');
    this.cases = items('Cases');
    this.results = items('Results by case');
    this.runs = items('Runs');
    this.editor = new ToolEditor(this.root);
  }

  button(name: string | RegExp): Locator {
    return this.page.getByRole('button', { name, exact: true });
  }

  /** A part of the results, such as "Pass rate", "Difference" or "Broken". */
  section(name: string): Locator {
    return this.root.getByRole('region', { name, exact: true });
  }

  async showTab(name: 'Cases' | 'Test an edit' | 'Results' | 'Runs'): Promise<void> {
    await this.root.getByRole('tab', { name }).click();
  }

  /** Presses the open dialog's button, and waits until the dialog has gone. */
  async submit(verb: string): Promise<void> {
    await this.dialog.getByRole('button', { name: verb, exact: true }).click();
    await expect(this.dialog).toBeHidden();
  }

  async addCase(prompt: string, expectation: Expectation): Promise<void> {
    await this.button('Add a case').click();
    await this.dialog.getByLabel('Prompt').fill(prompt);
    await fillExpectation(this.dialog, expectation);
    await this.submit('Add');
  }

  async importFile(name: string, text: string): Promise<void> {
    const chooser = this.page.waitForEvent('filechooser');
    await this.button('Import JSONL or CSV').click();
    await (await chooser).setFiles({ name, mimeType: 'text/plain', buffer: Buffer.from(text) });
  }

  /** Starts a run, and waits until it has ended. */
  async run(button: 'Run' | 'Run with this edit' = 'Run'): Promise<void> {
    const shown = () => new URL(this.page.url()).searchParams.get('experiment');
    const before = shown();
    await this.button(button).click();
    await expect.poll(shown, { timeout: RUN_TIMEOUT_MS }).not.toBe(before);
    await expect(this.root.getByText(/^Run of /)).toBeVisible({ timeout: RUN_TIMEOUT_MS });
  }

  /** From a trace's inspector or a trial, into a new suite at `path`. */
  async keepInNewSuite(path: string, expectation: Expectation): Promise<void> {
    await this.button('Keep as a test').click();
    await fillExpectation(this.dialog, expectation);
    await this.dialog.getByLabel('Suite').selectOption({ label: 'A new suite…' });
    await this.dialog.getByLabel('File').fill(path);
    await this.submit('Keep');
  }
}
