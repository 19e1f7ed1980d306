import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startScriptedModel } from '../src/main/models/testing/scripted-model.ts';
import { fixturePath } from '../src/main/tools/testing/servers.ts';
import { App } from './pages/app.ts';
import { expect, test } from './support/core.ts';

test("a server's questions are answered, and the Servers page shows what passed", async ({
  core,
  page,
}) => {
  const app = new App(page);
  const button = (name: string | RegExp) => app.main.getByRole('button', { name, exact: true });
  const openTab = (name: string) => app.main.getByRole('tab', { name }).click();
  await using model = await startScriptedModel([
    { calls: [{ name: 'book' }] },
    { calls: [{ name: 'summarise' }, { name: 'jingle' }] },
    'Soup and fish.',
    'Your table is booked.',
  ]);
  const path = join(core.folder, 'host.agent.json');
  const mcpServers = { desk: { command: process.execPath, args: [fixturePath('desk-entry.ts')] } };
  writeFileSync(path, JSON.stringify({ name: 'Host', model: model.settings, mcpServers }));
  const headers = { authorization: `Bearer ${core.token}` };
  await page.request.post(`${core.origin}/api/agents.add`, { headers, data: { path } });
  await app.open(core);
  const trace = await app.startRun('Book a table', { agent: 'Host' });

  await test.step('a form outlasts a reload, and stays open while it has faults', async () => {
    const form = page.getByRole('form', { name: 'desk asks you' });
    await expect(form).toContainText('Who is the table for?');
    await expect(app.status).toHaveText('Paused');
    await page.reload();
    await expect(form.getByLabel('Guests')).toHaveValue('2');
    await form.getByRole('button', { name: 'Accept' }).click();
    await expect(form).toContainText('Not sent: Name is required.');
    await form.getByLabel('Name').fill('Ada');
    await form.getByLabel('Seating').selectOption('On the terrace');
    await form.getByLabel('vegan').check();
    await form.getByRole('button', { name: 'Accept' }).click();
  });

  await test.step('the model is used only once that is allowed', async () => {
    const request = page.getByRole('form', { name: 'desk asks to use the model' });
    await expect(request).toContainText('Sum up the menu.');
    expect(model.requests).toHaveLength(2);
    expect(JSON.parse(String(model.requests[1]?.body.messages.at(-1)?.content)).content).toEqual({
      name: 'Ada',
      guests: 2,
      seating: 'out',
      diet: ['vegan'],
      remind: false,
    });
    await request.getByRole('button', { name: 'Allow once' }).click();
    await app.waitForEnd();
  });

  await test.step("the run's frames are paired, and lead to its steps", async () => {
    await app.goTo('Servers');
    await app.sidebar.getByRole('button', { name: /^desk/ }).click();
    await openTab('JSON-RPC');
    await page.getByLabel('Filter the frames').fill('summarise');
    const exchanges = app.main.getByRole('article');
    await expect(exchanges).toHaveText([/result/, /needs input/, /tools\/list/]);
    await exchanges.first().getByRole('button', { name: 'tools/call' }).click();
    await expect(exchanges.first()).toContainText('inputResponses');
    await exchanges.first().getByRole('button', { name: 'Open the step' }).click();
    expect(app.traceId()).toBe(trace);
    await page.locator('.step-link', { hasText: 'asks to use the model' }).click();
    await expect(page.getByRole('region', { name: "The model's reply" })).toContainText(
      'Soup and fish.',
    );
    await page.goBack();
  });

  await test.step('a connected server is described, browsed and restarted', async () => {
    await openTab('Status');
    await button('Connect').click();
    await expect(app.main).toContainText('2026-07-28 (modern)');
    await expect(app.main).toContainText('Book a table before you pay.');
    await openTab('Resources');
    await button(/^menu/).click();
    await expect(app.main).toContainText('Soup, then fish.');
    await button(/^table/).click();
    await app.main.getByLabel('label').fill('a/b');
    await button('Read').click();
    await expect(app.main).toContainText('desk://tables/a%2Fb');
    await openTab('Prompts');
    await button('greet').click();
    await app.main.getByLabel('guest').fill('Ada');
    await button('Get').click();
    await expect(app.main).toContainText('Welcome Ada.');
    await button('Restart').click();
    await openTab('Stderr');
    await expect(app.main.getByText('the desk is open')).toHaveCount(2);
  });

  await test.step('by hand, an address waits for a click, and audio can be played', async () => {
    await openTab('Status');
    await button('pay').click();
    await openTab('Call by hand');
    await button('Call').click();
    const visit = page.getByRole('form', { name: 'desk asks you to visit an address' });
    await expect(visit.getByRole('link')).toHaveAttribute('href', 'http://127.0.0.1:9/pay?for=2');
    expect(page.context().pages()).toHaveLength(1);
    await page.reload();
    await openTab('Call by hand');
    await visit.getByRole('button', { name: 'Decline' }).click();
    await expect(app.main).toContainText('{"action":"decline"}');

    await app.sidebar.getByRole('button', { name: /^jingle/ }).click();
    await openTab('Call by hand');
    await button('Call').click();
    await expect(app.main.locator('audio')).toHaveJSProperty('duration', 0.1);
  });

  await test.step("a tile says why its server failed, and the editor follows the agent's API", async () => {
    const servers = { ...mcpServers, gone: { command: './no-such-server' } };
    const settings = { ...model.settings, api: 'anthropic' };
    writeFileSync(path, JSON.stringify({ name: 'Host', model: settings, mcpServers: servers }));
    await page.reload();
    await openTab('Edit');
    await expect(app.main).toContainText('"input_schema"');
    await app.goTo('Servers');
    const tile = app.main.getByRole('listitem').filter({ hasText: 'gone' });
    await tile.getByRole('button', { name: 'Connect' }).click();
    await expect(tile).toContainText(/no file .*no-such-server/);
  });
});
