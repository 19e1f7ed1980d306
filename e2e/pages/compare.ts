import type { Locator, Page } from '@playwright/test';

export class Compare {
  readonly root: Locator;
  readonly verdict: Locator;
  readonly goingIn: Locator;
  readonly comingOut: Locator;
  readonly steps: Locator;
  readonly divergence: Locator;
  readonly picker: Locator;
  /** The picker's traces, while it is open. */
  readonly candidates: Locator;

  constructor(page: Page) {
    this.root = page.getByRole('region', { name: 'Comparison' });
    this.verdict = this.root.locator('.compare-verdict');
    this.goingIn = this.root.getByRole('region', { name: 'Going in' });
    this.comingOut = this.root.getByRole('region', { name: 'Coming out' });
    this.steps = this.root.getByRole('region', { name: 'Step by step' });
    this.divergence = this.steps.getByRole('listitem').filter({ hasText: 'First divergence' });
    this.picker = page.getByTitle('Choose the trace to compare with');
    this.candidates = page.getByRole('listbox', { name: 'Other traces' }).getByRole('option');
  }

  async show(): Promise<void> {
    await this.root.page().getByRole('tab', { name: 'Compare' }).click();
  }

  /** One run's tool calls and answers, in order. */
  choices(side: 'before' | 'after'): Locator {
    return this.steps.locator(
      `[data-side="${side}"] .compare-card:not([data-step="user"]) > button`,
    );
  }
}
