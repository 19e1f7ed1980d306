import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startScriptedModel } from '../src/main/models/testing/scripted-model.ts';
import { App } from './pages/app.ts';
import { Compare } from './pages/compare.ts';
import { expect, test } from './support/core.ts';

const weather = (...cities: string[]) => ({
  calls: cities.map((city) => ({ name: 'get_weather', arguments: { city } })),
});
const sum = (n: number) => ({
  calls: [{ name: 'calculator', arguments: { expression: `${n} + 1` } }],
});
const SUMS = [1, 2, 3, 4].map(sum);
const FORECAST = 'The week brings a mix of cloud and light wind to both cities. '.repeat(30);

test('any two traces are compared, and a fork opens beside its parent', async ({ core, page }) => {
  const app = new App(page);
  const compare = new Compare(page);
  const search = { calls: [{ name: 'search_web', arguments: { query: 'umbrella' } }] };
  const firstReplies = [weather('Oslo', 'Tokyo'), ...SUMS, weather('Paris')];
  const secondReplies = [weather('Tokyo', 'Oslo'), ...SUMS, search, weather('London')];
  await using model = await startScriptedModel([
    ...firstReplies,
    `${FORECAST}Take an umbrella.`,
    ...secondReplies,
    `${FORECAST}Take a hat.`,
    'Stay at home.',
  ]);
  const mcpServers = { example: { command: 'loopscope', args: ['example-server'] } };
  const run = async (system: string, prompt: string) => {
    writeFileSync(
      join(core.folder, 'a.json'),
      JSON.stringify({ model: model.settings, mcpServers, system }),
    );
    return (await core.json<{ id: string }>('run', 'a.json', prompt)).id;
  };
  const first = await run('You are a brief travel guide.', 'What should I pack?');
  const second = await run('You are a careful travel guide.', 'What must I wear?');

  await test.step('choose the other trace', async () => {
    await page.goto(core.traceUrl(second));
    await compare.show();
    await expect(app.main).toContainText('Nothing to compare with yet');
    await compare.picker.click();
    await page.keyboard.type('nowhere');
    await expect(page.getByText('No other trace matches.')).toBeVisible();
    await page.getByRole('combobox', { name: 'Search for a trace' }).fill('Paris');
    await expect(compare.candidates).toHaveText([/What should I pack/]);
    await page.keyboard.press('Enter');
    await expect(page).toHaveURL(new RegExp(`against=${first}`));
  });

  await test.step('what went in, beside what came out', async () => {
    await expect(compare.verdict).toHaveText(/The tool choice changed.*no call.*search_web/);
    await expect(compare.goingIn.getByRole('term')).toHaveText(['Message', 'System prompt']);
    await expect(compare.goingIn.locator('ins').last()).toHaveText('careful');
    await expect(compare.comingOut.getByRole('row', { name: 'Model calls' })).toHaveText(/78\+1/);
    await compare.comingOut.getByRole('button', { name: 'Go to the divergence' }).click();
    await expect(compare.divergence).toBeInViewport();
    await expect(compare.divergence).toContainText('First divergence · call 6');
    await expect(compare.divergence).toContainText('search_web(umbrella)');
    await expect(compare.steps.getByRole('term')).toHaveText([
      'get_weather Arguments',
      'get_weather Result',
      'Answer',
    ]);
    await expect(compare.steps.locator('[data-change="answer"] ins').last()).toContainText('hat');
  });

  await test.step('unfold, read a whole text and swap', async () => {
    await expect(compare.choices('before')).toHaveCount(5);
    await compare.steps.getByRole('button', { name: 'Show 3 equal steps' }).click();
    await expect(compare.choices('before')).toHaveCount(8);
    await compare.steps.getByRole('button', { name: 'Compare the whole texts' }).click();
    await expect(page.getByRole('dialog', { name: 'Answer' })).toContainText(/The\sweek\sbrings/);
    await page.getByRole('dialog').getByRole('button', { name: 'Close' }).click();
    await compare.root.getByRole('button', { name: 'Swap the sides' }).click();
    await expect(compare.verdict).toHaveText(/search_web.*no call/);
  });

  await test.step('a fork', async () => {
    const fork = await core.json<{ id: string }>(
      'fork',
      first,
      '--call',
      '7',
      '--system',
      'You are a gloomy travel guide.',
    );
    await page.goto(core.traceUrl(fork.id));
    await compare.show();
    await expect(compare.verdict).toHaveText('The same calls, with a different answer');
    await expect(compare.goingIn.getByRole('term')).toHaveText([
      /System prompt.*from call 7.*by the user/,
    ]);
    await compare.picker.click();
    await expect(compare.candidates).toHaveText([/What should I pack\?parent/, /What must I wear/]);
  });
});
