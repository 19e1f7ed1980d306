import type { Locator, Page } from '@playwright/test';

/** The inspector, and the conversation that chooses what it shows. */
export class Inspector {
  readonly page: Page;
  readonly root: Locator;
  readonly transcript: Locator;

  constructor(page: Page) {
    this.page = page;
    this.root = page.locator('.inspector');
    this.transcript = page.getByRole('feed', { name: 'Transcript' });
  }

  async open(traceUrl: string): Promise<void> {
    const address = new URL(traceUrl);
    address.searchParams.set('view', 'conversation');
    await this.page.goto(address.href);
  }

  /** A step of the conversation, named like `Tool call: get_weather(Tokyo)`. */
  entry(name: string | RegExp): Locator {
    return this.transcript.getByRole('article', { name });
  }

  async select(name: string | RegExp, index = 0): Promise<void> {
    await this.entry(name).nth(index).getByRole('button').first().click();
  }

  section(title: string): Locator {
    return this.root.getByRole('region', { name: title });
  }

  async showTab(name: string): Promise<void> {
    await this.root.getByRole('tab', { name }).click();
  }

  /** Picks from a switch such as Formatted | Exact. */
  async choose(name: string): Promise<void> {
    await this.root.getByRole('radio', { name, exact: true }).click();
  }

  /** Opens the edit dialog from a model call's list of tools. */
  async editTool(name: string): Promise<void> {
    await this.showTab('Tools');
    const tool = this.root.getByRole('article', { name, exact: true });
    await tool.getByRole('button', { name: 'Edit description' }).click();
  }

  /** The name, kind and status of the selected step. */
  get header(): Locator {
    return this.root.locator('.inspector-header');
  }

  /** A button of the footer, such as `Try an edit`. */
  action(name: string): Locator {
    return this.root.locator('.inspector-footer').getByRole('button', { name });
  }

  highlight(role: string): Locator {
    return this.root.locator(`mark[data-role="${role}"]`);
  }

  /** The lines that Monaco has drawn. */
  get editorText(): Locator {
    return this.root.locator('.view-lines');
  }

  /** Needs the clipboard permissions. */
  async copy(label: string): Promise<string> {
    await this.root.getByRole('button', { name: label }).click();
    return this.page.evaluate<string>('navigator.clipboard.readText()');
  }
}
