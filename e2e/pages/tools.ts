import { readFileSync } from 'node:fs';
import { expect, type Locator, type Page } from '@playwright/test';

export type ToolTab = 'Edit' | 'Call by hand' | 'History' | 'Calls' | 'Definition';

/** The Tools page: the table, and the page of one tool. */
export class ToolsPage {
  readonly page: Page;
  readonly main: Locator;
  readonly search: Locator;
  /** The names in the table, in its order. */
  readonly names: Locator;
  readonly form: Locator;
  readonly result: Locator;
  readonly comparison: Locator;

  constructor(page: Page) {
    this.page = page;
    this.main = page.getByRole('main');
    this.search = page.getByRole('searchbox', { name: 'Search tools' });
    this.names = page.getByRole('table', { name: 'Tools' }).locator('.tools-table-link b');
    this.form = page.getByRole('form', { name: 'Call by hand' });
    this.result = this.region('Result');
    this.comparison = this.region('Comparison');
  }

  region(name: string): Locator {
    return this.main.getByRole('region', { name, exact: true });
  }

  button(name: string, within = this.main): Locator {
    return within.getByRole('button', { name, exact: true });
  }

  cell(tool: string, column: string): Locator {
    const has = this.page.getByText(tool, { exact: true });
    return this.main.getByRole('row').filter({ has }).locator(`[data-column=${column}]`);
  }

  async connect(agent: string, verb: 'Connect' | 'Reconnect' = 'Connect'): Promise<void> {
    const answered = this.page.waitForResponse('**/api/catalogue.connect');
    await this.button(`${verb} ${agent}`).first().click();
    await answered;
    await expect(this.button(`Disconnect ${agent}`).first()).toBeVisible();
  }

  /** Opens a tool from the sidebar. */
  async open(tool: string, tab: ToolTab): Promise<void> {
    await this.page.getByRole('complementary').getByText(tool, { exact: true }).click();
    await expect(this.main.getByRole('heading', { level: 1 })).toHaveText(tool);
    await this.showTab(tab);
  }

  async showTab(tab: ToolTab): Promise<void> {
    await this.main.getByRole('tab', { name: tab }).click();
  }

  /** By its path, such as `stops[0].city`. */
  field(path: string): Locator {
    return this.form.getByLabel(path, { exact: true });
  }

  version(label: string): Locator {
    return this.main.getByRole('article', { name: label, exact: true });
  }

  async download(button: Locator): Promise<{ name: string; text: string }> {
    const [download] = await Promise.all([this.page.waitForEvent('download'), button.click()]);
    return {
      name: download.suggestedFilename(),
      text: readFileSync(await download.path(), 'utf8'),
    };
  }
}
