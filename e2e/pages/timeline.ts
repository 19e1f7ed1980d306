import type { Locator, Page } from '@playwright/test';

export class Timeline {
  readonly root: Locator;
  /** Only those on or near the screen exist. */
  readonly rows: Locator;
  readonly selected: Locator;
  readonly canvas: Locator;
  readonly scrubber: Locator;

  constructor(page: Page) {
    this.root = page.getByRole('region', { name: 'Timeline', exact: true });
    this.rows = this.root.getByRole('treeitem');
    this.selected = this.root.getByRole('treeitem', { selected: true });
    this.canvas = this.root.locator('canvas');
    this.scrubber = this.root.getByRole('slider', { name: 'Playhead' });
  }

  /** Rows have the same names as the graph's nodes. */
  row(name: string | RegExp): Locator {
    return this.root.getByRole('treeitem', { name });
  }

  button(name: string): Locator {
    return this.root.getByRole('button', { name, exact: true });
  }

  async setSpeed(speed: string): Promise<void> {
    await this.root.getByRole('button', { name: 'Playback speed' }).click();
    await this.root.page().getByRole('menuitemradio', { name: speed, exact: true }).click();
    await this.root.page().getByRole('menu').waitFor({ state: 'detached' });
  }

  /** A point on the canvas, `across` its width from 0 to 1: beside a row, or else on the axis. */
  async point(across: number, row?: Locator): Promise<[x: number, y: number]> {
    await row?.evaluate((element) => element.scrollIntoView({ block: 'center' }));
    const [canvas, line] = await Promise.all([this.canvas.boundingBox(), row?.boundingBox()]);
    if (!canvas) throw new Error('The timeline is not on screen.');
    return [canvas.x + canvas.width * across, (line ?? canvas).y + 10];
  }

  picture(): Promise<string> {
    return this.canvas.evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL());
  }
}
