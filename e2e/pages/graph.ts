import type { Locator, Page } from '@playwright/test';

export class Graph {
  readonly root: Locator;
  /** Only those on or near the screen exist. */
  readonly nodes: Locator;
  readonly selected: Locator;

  constructor(page: Page) {
    this.root = page.getByRole('region', { name: 'Graph', exact: true });
    this.nodes = this.root.locator('.step-node');
    this.selected = this.nodes.and(page.locator('[aria-current=true]'));
  }

  /** A node's name starts like `Tool call: get_weather(Tokyo), Done` or `Model call 2`. */
  node(name: string | RegExp): Locator {
    return this.root.getByRole('button', { name });
  }

  async scroll(byPx: number): Promise<void> {
    await this.root.locator('.graph-canvas').hover({ position: { x: 4, y: 4 } });
    await this.root.page().mouse.wheel(0, byPx);
  }
}
