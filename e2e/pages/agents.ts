import { expect, type Locator, type Page } from '@playwright/test';

export class Agents {
  readonly page: Page;
  readonly rows: Locator;
  readonly form: Locator;

  constructor(page: Page) {
    this.page = page;
    this.rows = page.getByRole('list', { name: 'Agents' }).getByRole('listitem');
    this.form = page.locator('.agent-form');
  }

  field(label: string): Locator {
    return this.form.getByLabel(label, { exact: true });
  }

  button(name: string): Locator {
    return this.page.getByRole('button', { name, exact: true });
  }

  server(name: string): Locator {
    return this.form.getByRole('group', { name: `Server ${name}`, exact: true });
  }

  async addServer(name: string): Promise<Locator> {
    await this.button('Add a server').click();
    await this.server('server').getByLabel('Server name').fill(name);
    return this.server(name);
  }

  /** `noun` is `parameter`, `variable` or `header`. */
  async addPair(within: Locator, noun: string, name: string, value: string): Promise<void> {
    await within.getByRole('button', { name: `Add ${noun}` }).click();
    await this.page.keyboard.insertText(name);
    await within.getByLabel(`Value of ${noun}`).last().fill(value);
  }

  async addFile(path: string): Promise<void> {
    await this.button('Add an agent file').click();
    await this.page.getByLabel('Full path').fill(path);
    await this.button('Add').click();
  }

  async choose(action: 'Duplicate' | 'Remove'): Promise<void> {
    await this.button('Agent actions').click();
    await this.page.getByRole('menuitem', { name: action }).click();
  }

  async save(): Promise<void> {
    await this.button('Save').click();
    await expect(this.button('Discard')).toBeHidden();
  }
}
