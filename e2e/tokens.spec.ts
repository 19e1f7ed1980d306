import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  startScriptedModel,
  type ScriptedCall,
} from '../src/main/models/testing/scripted-model.ts';
import { Inspector } from './pages/inspector.ts';
import { Timeline } from './pages/timeline.ts';
import { expect, test } from './support/core.ts';

function reply(input: number, cached: number, call?: ScriptedCall) {
  const called = call && { name: call.name, arguments: JSON.stringify(call.arguments) };
  const message = called
    ? {
        role: 'assistant',
        tool_calls: [{ id: `call-${input}`, type: 'function', function: called }],
      }
    : { role: 'assistant', content: 'Take an umbrella.' };
  const usage = {
    prompt_tokens: input,
    completion_tokens: 20,
    prompt_tokens_details: { cached_tokens: cached },
  };
  return {
    body: JSON.stringify({
      choices: [{ message, finish_reason: call ? 'tool_calls' : 'stop' }],
      usage,
    }),
  };
}

test('the tokens view follows the selection and the playhead, and takes prices', async ({
  core,
  page,
}) => {
  await using model = await startScriptedModel([
    reply(600, 0, { name: 'search_web', arguments: { query: 'umbrella' } }),
    reply(800, 500, { name: 'get_weather', arguments: { city: 'Tokyo' } }),
    reply(900, 700),
  ]);
  const agent = {
    model: { ...model.settings, name: 'gpt-4o', stream: false },
    system: 'You are a travel guide. Check the weather before you give advice.',
    mcpServers: { example: { command: 'loopscope', args: ['example-server'] } },
  };
  writeFileSync(join(core.folder, 'agent.json'), JSON.stringify(agent));
  const { id } = await core.json<{ id: string }>('run', 'agent.json', 'An umbrella in Tokyo?');
  const timeline = new Timeline(page);
  const view = page.getByRole('region', { name: 'Where the tokens went' });
  const chart = view.getByRole('slider', { name: 'Model call' });
  const section = (name: string) => view.getByRole('region', { name });
  const cells = (name: string, row: string) =>
    section(name)
      .getByRole('row')
      .filter({ has: page.getByRole('rowheader', { name: row, exact: true }) })
      .getByRole('cell');
  const reported = (row: string) => cells('Reported by the server', row);
  const SOME = /^[1-9][\d,]*$/;

  await page.goto(core.traceUrl(id));
  await page.getByRole('tab', { name: 'Tokens' }).click();

  await test.step('estimates stand beside reported counts', async () => {
    await expect(chart).toHaveAttribute('aria-valuetext', /^Call 3: about/);
    await expect(cells('By part', 'Input')).toHaveText([/^≈/, /^≈/, '']);
    await expect(reported('Input')).toHaveText(['900', '2,300']);
    await expect(reported('of which cached')).toHaveText(['700', '1,200']);
    await expect(cells('By tool', 'calculator')).toHaveText([SOME, '0', SOME, '0', /%/]);
    await expect(cells('By tool', 'get_weather')).toHaveText([SOME, SOME, SOME, SOME, /%/]);
    // A local model with a hosted one's name.
    await expect(reported('Cost')).toHaveText(['', '']);
  });

  await test.step('selection and playhead', async () => {
    await chart.press('ArrowLeft');
    await expect(new Inspector(page).header).toContainText('Model call 2');
    await expect(cells('By tool', 'get_weather')).toHaveText([SOME, '0', SOME, SOME, /%/]);
    await timeline.row('Tool call: search_web').click();
    await expect(chart).toHaveAttribute('aria-valuenow', '1');
    await expect(section('By tool').locator('[aria-current="true"]')).toContainText('search_web');
    await timeline.button('Go to start').click();
    await expect(cells('By part', 'Input')).toHaveText(['≈0', '≈0', '']);
    await timeline.button('Go to end').click();
    await expect(reported('Input')).toHaveText(['900', '2,300']);
  });

  await test.step("the user's price", async () => {
    await view.getByRole('button', { name: 'Prices' }).click();
    const dialog = page.getByRole('dialog', { name: 'Your prices' });
    await expect(dialog.getByLabel('Address')).toHaveValue(model.baseUrl);
    await dialog.getByLabel('Input', { exact: true }).fill('100');
    await dialog.getByLabel('Cached input').fill('10');
    await dialog.getByRole('button', { name: 'Save' }).click();
    await expect(dialog.getByRole('alert')).toContainText('Give the output price of gpt-4o');
    await dialog.getByLabel('Output').fill('$300');
    await page.keyboard.press('Enter');
    await expect(reported('Cost')).toHaveText(['$0.033', '$0.14']);
    await expect(page.locator('.trace-totals')).toContainText('$0.14');
    expect(readFileSync(join(core.home, 'prices.json'), 'utf8')).toContain('"cachedInput": 10');
  });
});
