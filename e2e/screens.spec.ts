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

async function axeOn(page: Page, selector = 'html'): Promise<AxeBuilder> {
  // Loading axe costs more than most checks, so a page that has it is given an empty script.
  const axeSource = (await page.evaluate(() => 'axe' in window)) ? ';' : undefined;
  return new AxeBuilder({ page, axeSource })
    .options({ resultTypes: ['violations'] })
    .include(selector);
}

async function switchTheme(page: Page): Promise<void> {
  const html = page.locator('html');
  const colorScheme = (await html.getAttribute('data-theme')) === 'dark' ? 'light' : 'dark';
  await page.emulateMedia({ colorScheme });
  await expect(html).toHaveAttribute('data-theme', colorScheme);
}

const runningAnimations = () =>
  document.getAnimations().filter((each) => each.playState === 'running').length;

for (const [title, walk] of Object.entries(WALKS)) {
  test(`every screen of ${title} passes axe in both themes, and is whole and still`, async ({
    page,
    core,
  }) => {
    await walk(page, core, async (name, changed) => {
      const faults = await seriousFaults(await axeOn(page, changed));
      await switchTheme(page);
      const inOtherTheme = await seriousFaults(
        (await axeOn(page, changed)).withRules('color-contrast'),
      );
      const found = {
        faults,
        inOtherTheme,
        clipped: await page.evaluate(findClipped),
        animations: await page.evaluate(runningAnimations),
      };
      expect
        .soft(found, name)
        .toEqual({ faults: [], inOtherTheme: [], clipped: [], animations: 0 });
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
