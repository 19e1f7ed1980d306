import { App } from './pages/app.ts';
import { Trials } from './pages/trials.ts';
import { expect, test } from './support/core.ts';

test.use({ viewport: { width: 1280, height: 720 } });

test.use({ reducedMotion: 'no-preference' });

test('with no key, the tour leads from the first screen to a proven and saved fix', async ({
  core,
  page,
}) => {
  const [app, trials] = [new App(page), new Trials(page)];
  const tour = page.getByRole('region', { name: 'Tour' });
  const inspector = page.locator('.inspector');
  async function expectStop(title: string) {
    await expect(tour.getByRole('heading')).toHaveText(title);
    await expect(tour).toBeInViewport({ ratio: 1 });
  }
  async function next(title: string, key = 'Enter') {
    await page.keyboard.press(key);
    await expectStop(title);
  }

  await app.open(core);
  for (const name of ['Take the tour', /the samples/, /a trace file/, /Connect your/, /^Run$/]) {
    await expect(app.main.getByRole('button', { name })).toBeInViewport({ ratio: 1 });
  }
  expect(await page.locator('.home').evaluate((home) => home.scrollHeight)).toBe(720);

  await app.main.getByRole('button', { name: 'Take the tour' }).click();
  await expectStop('Discovery');
  await expect(page.locator('.trace-header')).toContainText(/Sample.*not a language model/);
  await expect(inspector).toContainText('get_weather');
  await next('Choice');
  await page.keyboard.press('Escape');
  await expect(tour).toBeHidden();

  await page.keyboard.press('ControlOrMeta+k');
  await page.keyboard.type('take the tour');
  await next('Discovery');
  await expect(app.traces).toHaveCount(1);
  await next('Choice', 'ArrowRight');
  await expect(inspector).toContainText('build_climate_report');
  await next('Approval');
  await expect(inspector).toContainText('Waiting for approval');
  await next('Call');
  await expect(inspector).toContainText('Running');
  await next('Progress');
  await expect(inspector).toContainText('Finding the warmest month');
  await next('Result');
  await expect(inspector).toContainText('Tokyo averages');
  await next('The wrong choice');
  await expect(inspector).toContainText('search_web');
  await next('A better description');
  await next('The wrong choice', 'ArrowLeft');

  await inspector.getByRole('button', { name: 'Try an edit' }).click();
  await expectStop('A better description');
  await expect(trials.expected).toHaveValue('get_weather');
  await expect(trials.armsEditor).toContainText('umbrella');
  await expect(page.locator('.tour-ring')).toBeVisible();
  await next('The verdict');
  await expect(trials.verdicts.getByRole('heading')).toHaveText('Better', { timeout: 60_000 });
  await page.keyboard.press('Enter');
  await expect(tour).toBeHidden();

  await trials.button('Save to an agent').click();
  await page.getByRole('dialog').getByRole('button', { name: 'Save' }).click();
  await expect(app.main).toContainText('Weather example has this edit');
});
