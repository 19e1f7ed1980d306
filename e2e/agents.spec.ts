import { once } from 'node:events';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler } from '@modelcontextprotocol/server';
import { parse } from 'jsonc-parser';
import { createExampleServer } from '../src/main/example-server/server.ts';
import { startScriptedModel } from '../src/main/models/testing/scripted-model.ts';
import { Agents } from './pages/agents.ts';
import { App } from './pages/app.ts';
import { test as base, expect } from './support/core.ts';

const KEY = 'sk-pasted-into-the-form';
const SERVER_TOKEN = 'Bearer for-the-server';

const test = base.extend<{ app: App; agents: Agents }>({
  app: ({ page }, provide) => provide(new App(page)),
  agents: async ({ app, core, page, pageErrors }, provide) => {
    // Each test has the core refuse something on purpose.
    pageErrors.allow(/status of 400/);
    await app.open(core);
    await app.goTo('Agents');
    await provide(new Agents(page));
  },
});

/** The example server over Streamable HTTP, for requests that carry its token. */
async function serveTools() {
  const listener = toNodeHandler(createMcpHandler(createExampleServer));
  const server = createServer((request, response) => {
    if (request.headers.authorization === SERVER_TOKEN) void listener(request, response);
    else response.writeHead(401).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/mcp`,
    [Symbol.dispose]: () => server.close().closeAllConnections(),
  };
}

test('an agent is set up with forms alone, and runs as it was set', async ({
  app,
  agents,
  core,
  page,
}) => {
  using tools = await serveTools();
  await using model = await startScriptedModel([
    { body: '{"data":[{"id":"small"},{"id":"large"}]}' },
    { calls: [{ name: 'get_weather', arguments: { city: 'Oslo' } }] },
    'Snow.',
  ]);
  await expect(agents.rows).toHaveText([/Weather example.*not a language model/]);
  await agents.button('New agent').click();
  await agents.field('Name').fill('Forecaster');
  await agents.button('Save').click();
  await expect(agents.field('Address')).toBeFocused();
  await expect(agents.form).toContainText('Name the model.');

  await agents.field('Provider').selectOption('OpenRouter');
  await expect(agents.field('Key variable')).toHaveValue('OPENROUTER_API_KEY');
  await agents.field('Provider').selectOption('other');
  await agents.field('Address').fill(model.baseUrl);
  await agents.field('Key variable').fill(KEY);
  await expect(agents.form).toContainText('not the key itself');
  await agents.field('Key variable').fill('FORECAST_KEY');
  await expect(agents.form).toContainText('Not set.');
  await agents.button('List models').click();
  await expect(agents.form.getByRole('alert')).toContainText(['FORECAST_KEY is not set']);
  await agents.field('Paste a key').fill(KEY);
  await agents.field('Paste a key').press('Enter');
  await expect(agents.form).toContainText('Kept in a file that only you can read');
  await agents.button('List models').click();
  await agents.button('small').click();
  await agents.form.getByLabel('Stream replies').uncheck();
  await agents.field('Retries').fill('0');
  await agents.addPair(agents.form, 'parameter', 'temperature', '0.25');
  await agents.addPair(agents.form, 'parameter', 'reasoning_effort', 'none');

  const server = await agents.addServer('weather');
  const check = server.getByRole('button', { name: 'Check' });
  await server.getByLabel('Command').fill('./no-such-server "two words"');
  await check.click();
  await expect(server.getByText(/There is no file .*no-such-server/)).toBeInViewport();
  await server.getByRole('radio', { name: 'HTTP' }).click();
  await server.getByLabel('URL').fill(tools.url);
  await check.click();
  await expect(server).toContainText('401');
  await agents.addPair(server, 'header', 'Authorization', SERVER_TOKEN);
  await check.click();
  await expect(server).toContainText('Connected: 8 tools');
  await server.getByLabel('Always ask').check();
  await agents.field('System prompt').fill('Be brief.');
  await agents.field('Tool timeout').pressSequentially('2.5');
  await agents.field('Step limit').fill('many');

  await app.goTo('Traces');
  await app.goTo('Agents');
  await agents.button('Save and run').click();
  await expect(agents.field('Step limit')).toBeFocused();
  await agents.field('Step limit').fill('4');
  await agents.button('Save and run').click();
  await page.getByPlaceholder('Give Forecaster something to do').fill('Oslo?');
  await page.keyboard.press('Enter');
  await expect(app.approval('get_weather')).toContainText('this server is set to always ask');
  await app.answer('get_weather', 'Allow once');
  await app.waitForEnd();

  expect(model.requests.map(({ headers }) => headers.authorization)).toEqual(
    Array(3).fill(`Bearer ${KEY}`),
  );
  expect(model.requests[1]?.body).toMatchObject({ model: 'small', temperature: 0.25 });
  expect(parse(readFileSync(join(core.home, 'agents', 'forecaster.agent.json'), 'utf8'))).toEqual({
    name: 'Forecaster',
    model: {
      api: 'chat',
      baseUrl: model.baseUrl,
      name: 'small',
      apiKeyEnv: 'FORECAST_KEY',
      stream: false,
      params: { temperature: 0.25, reasoning_effort: 'none' },
      maxRetries: 0,
    },
    system: 'Be brief.',
    mcpServers: {
      weather: { url: tools.url, headers: { Authorization: SERVER_TOKEN }, alwaysAsk: true },
    },
    maxSteps: 4,
    timeouts: { toolSeconds: 2.5 },
  });

  await core.restart();
  await app.main.getByRole('button', { name: 'Forecaster' }).click();
  await agents.button('Forget it').click();
  await expect(agents.form).toContainText('Not set.');
});

const OWN_FILE = `// Ours
{
  "$schema": "./agent.schema.json",
  "model": { "api": "builtin" }, // Needs no key
  "system": "Old words",
  "mcpServers": {
    "demo": { "type": "stdio", "command": "loopscope", "args": ["example-server"] }
  },
  // Tried on Friday
  "edits": { "get_weather": { "description": "Rain or shine" } }
}
`;

test("a user's own file is edited in place, copied and let go", async ({ agents, core, page }) => {
  const path = join(core.folder, 'ours.agent.json');
  const read = () => readFileSync(path, 'utf8');
  await agents.addFile(path);
  await expect(page.getByRole('dialog')).toContainText('there is no such file');
  writeFileSync(path, OWN_FILE);
  await agents.button('Add').click();
  await expect(agents.field('System prompt')).toHaveValue('Old words');
  await expect(agents.button('Save')).toBeDisabled();
  await agents.field('Name').fill('Second thoughts');
  await agents.button('Discard').click();
  await expect(agents.field('Name')).toHaveValue('');

  await agents.field('System prompt').fill('');
  await agents.button('Revert the edit of get_weather').click();
  await agents.addPair(agents.server('demo'), 'variable', 'UNITS', 'metric');
  await agents.form.getByRole('radio', { name: 'ReAct' }).check();
  await agents.form.locator('.view-lines').click();
  await page.keyboard.press('ControlOrMeta+a');
  await page.keyboard.insertText('Call something.');
  await expect(agents.form).toContainText('The template has no {tools}');
  writeFileSync(path, OWN_FILE.replace('"system"', '"maxSteps": 7,\n  "system"'));
  await page.keyboard.press('ControlOrMeta+s');
  await expect(agents.field('Step limit')).toHaveValue('7');
  expect(read().match(/\/\/ .*/g)).toEqual(['// Ours', '// Needs no key', '// Tried on Friday']);
  expect(parse(read())).toEqual({
    $schema: './agent.schema.json',
    model: { api: 'builtin' },
    maxSteps: 7,
    mcpServers: { demo: { ...parse(OWN_FILE).mcpServers.demo, env: { UNITS: 'metric' } } },
    format: 'react',
    template: 'Call something.',
  });
  await agents.button('Reset to default').click();
  await expect(agents.form.locator('.view-lines')).toContainText('Thought:');
  await agents.save();
  expect(parse(read()).template).toBeUndefined();

  await agents.button('Check').click();
  await agents.button('calculator').click();
  await expect(page.getByRole('heading', { name: 'calculator' })).toBeVisible();
  const place = { page: 'tools', agent: path, server: 'demo', tool: 'calculator' };
  expect(Object.fromEntries(new URL(page.url()).searchParams)).toMatchObject(place);
  await page.goBack();

  await agents.choose('Duplicate');
  await agents.save();
  const copy = join(core.home, 'agents', 'ours-copy.agent.json');
  await agents.field('Retries').fill('1');
  rmSync(copy);
  await agents.save();
  expect(parse(readFileSync(copy, 'utf8')).model.maxRetries, 'a draft outlives its file').toBe(1);
  expect(parse(readFileSync(copy, 'utf8')).mcpServers.demo.cwd).toBe(join(core.folder, '/'));
  await agents.choose('Remove');
  await expect(agents.rows).toHaveText([/^ours/, /^Weather example/]);
  expect(existsSync(copy)).toBe(false);

  writeFileSync(path, '{\n  "model": }');
  await page.reload();
  await expect(page.getByRole('main')).toContainText('not valid JSON: value expected at line 2');
  await agents.choose('Remove');
  await expect(agents.rows).toHaveText([/^Weather example/]);
  expect(existsSync(path)).toBe(true);
});
