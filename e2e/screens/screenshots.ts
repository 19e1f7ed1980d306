import { join } from 'node:path';
import { installPath } from '../../src/main/install-paths.ts';
import { test } from '../support/core.ts';
import { WALKS } from './walk.ts';

/** With a folder, every screen is taken, for a review. Without, those that the docs show. */
const REVIEW_FOLDER = process.env.LOOPSCOPE_SCREENSHOTS;
const IN_THE_DOCS = ['model-call-tools', 'trial-verdict', 'trace-compare'];
const SIZES = REVIEW_FOLDER
  ? [
      { width: 1280, height: 720 },
      { width: 1920, height: 1080 },
    ]
  : [{ width: 1440, height: 900 }];
/** The graph and the editors follow a new size or theme a few frames later. */
const SETTLE_MS = 400;

test.use({ viewport: SIZES[0], reducedMotion: 'reduce' });

for (const [title, walk] of Object.entries(WALKS)) {
  test(title, async ({ page, core }) => {
    test.setTimeout(900_000);
    await walk(page, core, async (name) => {
      if (!REVIEW_FOLDER && !IN_THE_DOCS.includes(name)) return;
      await page.mouse.move(0, 0);
      for (const size of SIZES.toReversed()) {
        await page.setViewportSize(size);
        for (const colorScheme of ['dark', 'light'] as const) {
          await page.emulateMedia({ colorScheme });
          await page.waitForTimeout(SETTLE_MS);
          const path = REVIEW_FOLDER
            ? join(REVIEW_FOLDER, `${name}-${size.width}-${colorScheme}.png`)
            : installPath('docs', 'images', `${name}-${colorScheme}.png`);
          await page.screenshot({ path });
        }
      }
    });
  });
}
