import { AxeBuilder } from '@axe-core/playwright';
import type { Page } from '@playwright/test';
import { findClipped } from './screens/clipped.ts';
import { WALKS } from './screens/walk.ts';
import { expect, test } from './support/core.ts';

test.use({
  viewport: { width: 1280, height: 720 },
  reducedMotion: 'reduce',
  actionTimeout: 30_000,
});

async function seriousFaults(axe: AxeBuilder): Promise<string[]> {
  // Its other mode opens a second page for every run.
  const { violations } = await axe.setLegacyMode().analyze();
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) =>
      nodes.map(({ html, any }) => `${id}: ${html.slice(0, 160)} ${any[0]?.message ?? ''}`),
    );
}

const axeOn = (page: Page) => new AxeBuilder({ page }).options({ resultTypes: ['violations'] });
const runningAnimations = () =>
  document.getAnimations().filter((each) => each.playState === 'running').length;

for (const [title, walk] of Object.entries(WALKS)) {
  test(`every screen of ${title} passes axe in both themes, and is whole and still`, async ({
    page,
    core,
  }) => {
    await walk(page, core, async (name) => {
      const faults = await seriousFaults(axeOn(page));
      await page.emulateMedia({ colorScheme: 'dark' });
      await expect(page.locator('html')).toHaveAttribute('data-theme', 'dark');
      const inTheDark = await seriousFaults(axeOn(page).withRules('color-contrast'));
      await page.emulateMedia({ colorScheme: 'light' });
      await expect(page.locator('html')).toHaveAttribute('data-theme', 'light');
      const found = {
        faults,
        inTheDark,
        clipped: await page.evaluate(findClipped),
        animations: await page.evaluate(runningAnimations),
      };
      expect.soft(found, name).toEqual({ faults: [], inTheDark: [], clipped: [], animations: 0 });
    });
  });
}

test('the check for clipping sees text that a box cuts off', async ({ page }) => {
  const box = 'width: 40px; overflow: hidden; white-space: nowrap';
  await page.setContent(
    `<p style="${box}">Cut off in the middle</p><p style="${box}; text-overflow: ellipsis">Shortened on purpose</p>`,
  );
  expect(await page.evaluate(findClipped)).toEqual(['Cut off in the middle']);
});
