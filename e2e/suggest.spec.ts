import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startScriptedModel } from '../src/main/models/testing/scripted-model.ts';
import {
  chooseByDescription,
  GOOD,
  GREEDY,
  USELESS,
  WEATHER_CASES,
} from '../src/main/suggestions/testing/weather-suite.ts';
import { callCore } from '../src/main/server/call-core.ts';
import { expect, test } from './support/core.ts';

test('a suggestion is searched for, stopped, measured and accepted', async ({ core, page }) => {
  await using model = await startScriptedModel(chooseByDescription);
  const lastRound = Promise.withResolvers<string>();
  const replies = [{ stall: true }, USELESS, GREEDY, lastRound.promise];
  await using writer = await startScriptedModel((_request, index) => replies[index] ?? '');
  const agentPath = join(core.home, 'agents', 'tested.agent.json');
  const suitePath = join(core.folder, 'weather.suite.json');
  const parameters = { city: 'A city.' };
  const agentText = JSON.stringify({
    model: model.settings,
    mcpServers: { example: { command: 'loopscope', args: ['example-server'] } },
    edits: { get_weather: { parameters } },
  });
  writeFileSync(agentPath, agentText);
  writeFileSync(suitePath, JSON.stringify({ agent: agentPath, cases: WEATHER_CASES }));
  writeFileSync(
    join(core.home, 'agents', 'writer.agent.json'),
    JSON.stringify({ name: 'Writer', model: writer.settings }),
  );
  const dialog = page.getByRole('dialog');
  const press = (name: string) => dialog.getByRole('button', { name, exact: true }).click();
  const status = dialog.getByRole('status', { name: 'Status' });

  await test.step('the cost is shown first, and the stand-in cannot be the writer', async () => {
    const place = new URLSearchParams({ page: 'tests', suite: suitePath });
    await page.goto(`${core.origin}/?${place}#token=${core.token}`);
    await page.getByRole('main').getByRole('button', { name: 'Run', exact: true }).click();
    await page.getByRole('button', { name: 'Suggest a description' }).click();
    await expect(dialog.getByLabel('Tool', { exact: true })).toHaveValue('get_weather');
    await expect(dialog).toContainText('12 held-out cases');
    await dialog.getByLabel('Rounds').fill('3');
    await expect(dialog).toContainText('At most 75 requests');

    await dialog.getByRole('radio', { name: "Another agent's" }).click();
    const agent = dialog.getByLabel('Agent', { exact: true });
    await agent.selectOption(join(core.home, 'agents', 'weather.agent.json'));
    await press('Start');
    await expect(dialog.getByRole('alert')).toContainText('cannot write');
    expect(model.requests).toHaveLength(WEATHER_CASES.length);
    await agent.selectOption({ label: 'Writer' });
  });

  await test.step('a search can be stopped', async () => {
    await press('Start');
    await expect.poll(() => writer.requests.length).toBe(1);
    expect(await callCore(core, 'suggestions.running', {})).toEqual([suitePath]);
    await press('Stop');
    await expect(status).toHaveText('The search was cancelled.');
    expect(await callCore(core, 'suggestions.running', {})).toEqual([]);
    await press('New search');
  });

  await test.step('a search outlives the page', async () => {
    await press('Start');
    await expect(status).toContainText('Round 3 of 3: waiting for the writer');
    await page.reload();
    await page.getByRole('button', { name: 'Suggesting…' }).click();
    await expect(dialog).toContainText('It does no better on the failing cases.');
    await expect(dialog).toContainText('8 of 12 pass: 8 fixed, 4 broken.');
    lastRound.resolve(`Here is the description:\n\n"${GOOD}"`);
  });

  await test.step('the gain is from the held-out cases, and nothing is applied unasked', async () => {
    await expect(status).toContainText(/better: \+67 points .* on 12 held-out cases/);
    const suggested = dialog.getByRole('region', { name: 'Suggested description' });
    await expect(suggested.locator('ins').last()).toContainText('umbrella');
    await expect(suggested).toContainText('2 → 19 tokens');
    await expect(dialog).toContainText('Spent 71 requests, 710 tokens in');
    expect(readFileSync(agentPath, 'utf8')).toBe(agentText);

    await press('Accept');
    await expect(dialog).toBeHidden();
    expect(JSON.parse(readFileSync(agentPath, 'utf8')).edits).toEqual({
      get_weather: { parameters, description: GOOD },
    });
    expect(await core.json('test', suitePath)).toMatchObject({ passRate: 1 });
  });
});
