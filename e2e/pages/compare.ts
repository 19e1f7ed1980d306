import type { Locator, Page } from '@playwright/test';

export class Compare {
  readonly root: Locator;
  readonly verdict: Locator;
  readonly goingIn: Locator;
  readonly comingOut: Locator;

  constructor(page: Page) {
    this.root = page.getByRole('region', { name: 'Comparison' });
    this.verdict = this.root.locator('.compare-verdict');
    this.goingIn = this.root.getByRole('region', { name: 'Going in' });
    this.comingOut = this.root.getByRole('region', { name: 'Coming out' });
  }

  async show(): Promise<void> {
    await this.root.page().getByRole('tab', { name: 'Compare' }).click();
  }

  /** One run's tool calls and answers, in order. */
  choices(side: 'before' | 'after'): Locator {
    return this.comingOut.locator(`[data-side="${side}"] .compare-card > button`);
  }
}
