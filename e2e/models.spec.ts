import { probedModel } from '../src/main/models/testing/probe-replies.ts';
import { startScriptedModel } from '../src/main/models/testing/scripted-model.ts';
import { Agents } from './pages/agents.ts';
import { App } from './pages/app.ts';
import { expect, test } from './support/core.ts';

test('a model is set up on another API, checked, and given the format that it can use', async ({
  core,
  page,
}) => {
  await using model = await startScriptedModel(
    probedModel({
      tools: () => ({ status: 400, text: 'tiny does not support tools' }),
      react: (right, asked) =>
        asked.includes('timer')
          ? 'Action: set_timer\nAction Input: {"amount": 25, "unit": "seconds"}'
          : right,
    }),
  );
  const [app, agents] = [new App(page), new Agents(page)];
  await app.open(core);
  await app.goTo('Agents');
  await agents.button('New agent').click();
  await expect(agents.button('Check this model')).toBeDisabled();

  await agents.field('Provider').selectOption('OpenAI');
  await expect(agents.field('API')).toHaveValue('responses');
  await agents.field('Provider').selectOption('Azure OpenAI');
  await expect(agents.form).toContainText('The key is sent in the api-key header.');
  await expect(agents.button('List models')).toBeDisabled();
  await agents.field('Provider').selectOption('other');
  await agents.field('API').selectOption('Anthropic Messages');
  await agents.field('Address').fill(model.baseUrl);
  await agents.field('Model name').fill('tiny');

  await agents.form.getByText('How the formats differ').click();
  await expect(
    page.getByRole('table', { name: 'How the formats differ' }).getByRole('rowheader'),
  ).toHaveText(['Defined by', 'Parsed by', 'Fails by', 'Injection']);

  const check = page.getByRole('region', { name: 'Model check' });
  await agents.button('Check this model').click();
  await expect(check).toContainText('Recommended: Structured chat.');
  await expect(check).toContainText('tiny does not support tools');
  await agents.button('ReAct, Numbers and enums: Wrong').click();
  await expect(check).toContainText('"unit": "seconds"');
  await agents.button('Use Structured chat').click();
  await expect(page.getByRole('radio', { name: /^Structured chat/ })).toBeChecked();
  expect(new Set(model.requests.map(({ url }) => url))).toEqual(new Set(['/v1/messages']));

  await agents.save();
  const path = await agents.form.locator('.page-title span[title]').getAttribute('title');
  const { status, stdout } = await core.cli('check-model', path ?? '', '--json');
  expect([status, JSON.parse(stdout)]).toMatchObject([0, { model: 'tiny', format: 'structured' }]);

  await agents.button('Check this model').click();
  await expect(check).toContainText('In use');
  await agents.field('Model name').fill('another');
  await expect(check).not.toContainText('Recommended');
});
