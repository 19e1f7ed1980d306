import { expect, type Locator, type Page } from '@playwright/test';

/** The editors that a pause and a fork share. */
export class StateEditor {
  readonly root: Locator;

  constructor(root: Locator) {
    this.root = root;
  }

  field(label: string): Locator {
    return this.root.getByRole('textbox', { name: label, exact: true });
  }

  async showTab(name: string): Promise<void> {
    await this.root.getByRole('tab', { name }).click();
  }

  /** For a call that has yet to run. */
  async choose(outcome: 'Call the tool' | 'Give a result' | 'Inject an error' | 'Time out') {
    await this.root.getByRole('radio', { name: outcome }).click();
  }
}

export class Debug {
  readonly page: Page;
  /** The controls of a run under way. */
  readonly bar: Locator;
  readonly pause: StateEditor;
  readonly fork: StateEditor;
  readonly breakpoints: Locator;
  readonly breakpointsButton: Locator;
  readonly replay: Locator;

  constructor(page: Page) {
    this.page = page;
    this.bar = page.getByRole('region', { name: 'Debugger' });
    this.pause = new StateEditor(page.getByRole('region', { name: 'Pause', exact: true }));
    this.fork = new StateEditor(page.getByRole('dialog', { name: /^Fork at/ }));
    this.breakpoints = page.getByRole('dialog', { name: 'Breakpoints' });
    this.breakpointsButton = page.getByRole('button', { name: /^Breakpoints/ });
    this.replay = page.getByRole('dialog', { name: 'Replay' });
  }

  /** In the open list. Returns the new row. */
  async addBreakpoint(where: string, tool?: string): Promise<Locator> {
    await this.breakpoints.getByRole('button', { name: 'Add a breakpoint' }).click();
    const row = this.breakpoints.getByRole('listitem').last();
    await row.getByLabel('Where').selectOption({ label: where });
    if (tool) await row.getByLabel('Tool').fill(tool);
    return row;
  }

  /** `place` is like `before get_weather` or `after the model call`. */
  async waitForPause(place: string): Promise<void> {
    await expect(this.bar).toContainText(`Paused ${place}`);
    await expect(this.page.locator('.inspector-header')).toContainText(`Paused ${place}`);
    await expect(this.pause.root.getByRole('tablist')).toBeVisible();
  }

  /** At the selected step. */
  async openFork(): Promise<void> {
    await this.page.locator('.inspector-footer').getByRole('button', { name: 'Fork here' }).click();
  }

  async startFork(): Promise<void> {
    await this.fork.root.getByRole('button', { name: 'Fork', exact: true }).click();
    await expect(this.fork.root).toBeHidden();
  }

  async resume(): Promise<void> {
    await this.page.getByRole('button', { name: 'Resume' }).click();
  }
}
