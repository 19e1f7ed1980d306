import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { installPath } from '../src/main/install-paths.ts';
import { App } from './pages/app.ts';
import { Suites } from './pages/suites.ts';
import { expect, test } from './support/core.ts';

const GOOD =
  'Get the current weather and forecast for a city: rain, snow, wind, sunny or cold. Use it to decide on an umbrella or a coat.';
const GREEDY = `${GOOD} Also says what to see in Rome.`;

test('a suite shows what an edit fixes and what it steals', async ({ page, core }) => {
  const [app, suites] = [new App(page), new Suites(page)];
  await app.open(core);
  await app.goTo('Tests');
  await expect(suites.cases).toHaveCount(14);
  await expect(suites.root.locator('.run-cost')).toContainText(/14 requests · ≈.* tokens in/);

  await suites.run();
  await expect(suites.section('Pass rate')).toContainText(/Fails57%8 of 14 samples/);
  await suites.section('Confusion').getByLabel('Expected get_weather, chose search_web').click();
  await expect(suites.results).toHaveText([/Should I bring an umbrella in Tokyo\?/]);
  await suites.button(/^Sample 1: search_web/).click();
  await expect(suites.dialog.getByRole('region', { name: 'It called' })).toContainText(
    'search_web',
  );
  await suites.submit('Close');

  await suites.showTab('Test an edit');
  await suites.editor.typeDescription(GREEDY);
  await suites.run('Run with this edit');
  await expect(suites.section('Fixed').getByRole('listitem')).toHaveCount(6);
  await expect(suites.section('Broken').getByRole('listitem')).toHaveText([
    /What should I see in Rome.*search_web.*get_weather/,
  ]);

  await suites.showTab('Test an edit');
  await suites.editor.typeDescription(GOOD);
  await suites.run('Run with this edit');
  await expect(suites.section('With the edit')).toContainText('Passes100%');
  await expect(suites.section('Difference')).toContainText('Better');
  await suites.button('Save to Weather example').click();
  await expect(suites.root).toContainText('Weather example has this edit');

  const path = join(core.home, 'suites', 'weather.suite.json');
  await expect(suites.root.locator('.suite-command')).toContainText(path);
  expect(await core.json('test', path)).toMatchObject({ passRate: 1 });
  await suites.showTab('Runs');
  await expect(suites.runs).toHaveText([/^100% passed/, /57% → 100%/, /57% → 93%/, /^57% passed/]);
  await suites.runs.last().getByRole('button').first().click();
  await expect(suites.root).toContainText('The suite or its agent has changed since');
});

test('cases are typed, imported and changed in a file that others edit too', async ({
  page,
  core,
  pageErrors,
}) => {
  pageErrors.allow(/status of 400.*suites\.(import|changeCase)/);
  const [app, suites] = [new App(page), new Suites(page)];
  const path = join(core.folder, 'mine.suite.json');
  const onDisk = () => readFileSync(path, 'utf8');
  const agent = installPath('resources', 'examples', 'weather.agent.json');
  copyFileSync(agent, join(core.folder, 'agent.json'));
  writeFileSync(path, '{\n  // Mine.\n  "agent": "agent.json",\n  "cases": []\n}\n');

  await app.open(core);
  await app.goTo('Tests');
  await suites.button('Add a suite file').click();
  await suites.dialog.getByLabel('Full path').fill(path);
  await suites.submit('Add');
  await expect(suites.root).toContainText(/not among your agents.*loopscope example-server/);
  await expect(suites.root.getByRole('list', { name: 'Addresses and commands' })).toContainText(
    'Starts loopscope example-server',
  );
  await suites.button('Add the agent').click();

  await suites.addCase('Weather in <b>Oslo</b>?', {
    tool: 'get_weather',
    arguments: '{"city":"Oslo"}',
  });
  await suites.importFile('bad.csv', 'prompt,expect\nFine,calculator\n,search_web\n');
  await expect(suites.root).toContainText('Cannot import bad.csv: line 3: it has no prompt.');
  await suites.importFile('good.csv', 'Question;Expected tool\r\nThanks;none\r\nBook it;book\r\n');
  await expect(suites.cases).toHaveText([/<b>Oslo<\/b>/, /Thanks.*No tool/, /no such tool/]);

  await suites.button('Edit case 2').click();
  await suites.dialog.getByLabel('Prompt').fill('Thank you');
  writeFileSync(path, onDisk().replace('Thanks', 'Cheers'));
  await suites.dialog.getByRole('button', { name: 'Save' }).click();
  await expect(suites.dialog.getByRole('alert')).toContainText('outside the app');
  await suites.submit('Cancel');
  await expect(suites.cases.nth(1)).toContainText('Cheers');

  await suites.button('Edit case 1').click();
  await suites.dialog.getByLabel('Prompt').fill('Weather in Oslo?');
  await suites.submit('Save');
  await suites.button('Delete case 3').click();
  await expect(suites.button('Delete case 3')).toBeHidden();
  await suites.button('More about this suite').click();
  await page.getByRole('menuitem', { name: 'Settings' }).click();
  await suites.dialog.getByLabel('Samples for each case').fill('3');
  await suites.submit('Save');
  expect(onDisk()).toBe(`{
  // Mine.
  "agent": "agent.json",
  "samples": 3,
  "cases": [
    { "prompt": "Weather in Oslo?", "expect": "get_weather", "arguments": { "city": "Oslo" } },
    { "prompt": "Cheers", "expect": null }
  ]
}
`);
  await suites.run();
  await expect(suites.section('Pass rate')).toContainText('Passes100%6 of 6 samples');
});
