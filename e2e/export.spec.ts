import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { startScriptedModel } from '../src/main/models/testing/scripted-model.ts';
import { exampleServer } from '../src/main/tools/testing/servers.ts';
import { App } from './pages/app.ts';
import { Graph } from './pages/graph.ts';
import { Inspector } from './pages/inspector.ts';
import { Timeline } from './pages/timeline.ts';
import { expect, test } from './support/core.ts';

const KEY = 'sk-proj-Zq81LmT4vXc9Rb27KdWp50Hs';
const MARKUP = '</script><img src=x onerror="document.title=1">';

test.use({ permissions: ['clipboard-read', 'clipboard-write'] });

test('a redacted trace is exported as a page, which opens offline', async ({
  page,
  context,
  core,
  pageErrors,
}) => {
  await using model = await startScriptedModel([
    {
      calls: [
        { name: 'get_weather', arguments: { city: 'Oslo' } },
        { name: 'send_mail', arguments: { to: 'ann@example.com', key: KEY } },
      ],
    },
    `It is cold in Oslo. ${MARKUP}`,
  ]);
  const agent = { model: model.settings, mcpServers: { example: exampleServer } };
  writeFileSync(join(core.folder, 'agent.json'), JSON.stringify(agent));
  const prompt = `Mail ann@example.com the weather, with ${KEY} ${MARKUP}`;
  const { id } = await core.json<{ id: string }>('run', 'agent.json', prompt);
  expect(await core.json('export', id, '--preview')).toMatchObject({ redacted: { total: 1 } });
  const [app, graph, inspector] = [new App(page), new Graph(page), new Inspector(page)];

  await page.goto(core.traceUrl(id));
  await new Timeline(page).row(/^Model call 1/).click();
  await inspector.action('Copy as curl').click();
  await expect(app.notices).toContainText(['Copied the request']);
  const command = await page.evaluate<string>('navigator.clipboard.readText()');
  expect(command.replaceAll(String.raw`'\''`, "'")).toContain(`'${model.requests[0]?.raw}'`);

  await app.choose('Export');
  const dialog = page.getByRole('dialog', { name: 'Export' });
  const preview = dialog.getByRole('region', { name: 'Redaction preview' });
  const save = dialog.getByRole('button', { name: 'Save file' });
  await dialog.getByRole('radio', { name: /^Web page/ }).check();
  await expect(preview.getByRole('listitem')).toHaveText([/API key.*A user message/]);
  pageErrors.allow(/status of 400/);
  await dialog.getByRole('textbox', { name: 'Your patterns' }).fill('(ann');
  await expect(dialog.getByRole('alert')).toContainText('is not a regular expression');
  await expect(save).toBeDisabled();
  await dialog
    .getByRole('textbox', { name: 'Your patterns' })
    .fill(String.raw`\w{1,64}@example\.com`);
  await expect(preview).toContainText('Masks 2 values');
  const downloading = page.waitForEvent('download');
  await save.click();
  const file = join(core.folder, 'trace.html');
  await (await downloading).saveAs(file);
  expect(readFileSync(file, 'utf8')).not.toMatch(/Zq81|ann@example/);

  await page.goto('about:blank');
  await core.stop();
  await context.setOffline(true);
  const requests: string[] = [];
  page.on('request', (request) => requests.push(request.url()));
  await page.goto(pathToFileURL(file).href);
  await expect(app.title).toHaveText(`Mail [masked] the weather, with [masked] ${MARKUP}`);
  await graph.node(/^Tool call: get_weather/).click();
  await expect(inspector.section('What it got back')).toContainText('Oslo');
  await new Timeline(page).row(/^Model call 1/).click();
  await inspector.showTab('Raw');
  await expect(inspector.root.getByLabel('Request body')).toHaveValue(/Mail \[masked\]/);
  await page.getByRole('tab', { name: 'Conversation' }).click();
  await expect(inspector.transcript).toContainText(`It is cold in Oslo. ${MARKUP}`);
  await page.getByRole('tab', { name: /^Findings/ }).click();
  await expect(page.getByRole('tabpanel', { name: /^Findings/ })).toContainText('send_mail');
  await expect(page.locator('img')).toHaveCount(0);
  const needsCore = /Fork|Try an edit|Edit |Keep as|Run again|curl|reakpoint/;
  await expect(page.getByRole('button', { name: needsCore })).toHaveCount(0);
  expect(requests.filter((url) => !url.startsWith('data:'))).toEqual([pathToFileURL(file).href]);
});
