import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { listedServer } from '../src/main/catalogue/testing/listed-server.ts';
import type { ToolDefinition } from '../src/shared/trace/tool.ts';
import { App } from './pages/app.ts';
import { ToolEditor } from './pages/edits.ts';
import { ToolsPage } from './pages/tools.ts';
import { expect, test } from './support/core.ts';

const EXAMPLE = 'Weather example';
const BETTER = 'Get the weather in a city: rain, sun, and whether to bring an umbrella.';
const WAIT = { name: 'wait', inputSchema: { type: 'object' }, annotations: { readOnlyHint: true } };

const payment = (kind: string, detail: string) => ({
  type: 'object',
  properties: { kind: { const: kind }, [detail]: { type: 'string' } },
  required: ['kind', detail],
});

function bookTrip(description: string, required: string[]): ToolDefinition {
  const stop = {
    type: 'object',
    properties: { city: { type: 'string' }, nights: { type: 'integer', minimum: 1, default: 2 } },
    required: ['city'],
  };
  const properties = {
    traveller: { type: 'string', description: 'The name on the passport.' },
    cabin: { enum: ['economy', 'business'], default: 'economy' },
    stops: { type: 'array', items: { $ref: '#/$defs/stop' }, description: 'In order.' },
    payment: { oneOf: [payment('card', 'number'), payment('invoice', 'company')] },
    insured: { type: ['boolean', 'null'] },
    labels: { type: 'object', additionalProperties: { type: 'string' } },
  };
  const inputSchema = { type: 'object', properties, required, $defs: { stop } };
  return { name: 'book_trip', description, inputSchema, annotations: { destructiveHint: false } };
}

test('a tool is found, edited, taken home, reverted and sent to a trial', async ({
  page,
  core,
}) => {
  const [app, tools, editor] = [new App(page), new ToolsPage(page), new ToolEditor(page)];
  await app.open(core);
  await app.goTo('Tools');
  await expect(app.main).toContainText('No tools yet');
  const traceId = await app.run('Should I bring an umbrella in Tokyo?');

  await test.step('the table shows what the run did, and links to its step', async () => {
    await app.goTo('Tools');
    await expect(tools.cell('search_web', 'calls')).toHaveText('1');
    await expect(tools.cell('search_web', 'errors')).toHaveText('0%');
    await expect(tools.cell('search_web', 'result')).toHaveText(/^\d+ B$/);
    await expect(tools.cell('get_weather', 'tokens')).toHaveText(/^\d+$/);
    await expect(tools.cell('delete_notes', 'annotations')).toContainText('destructive');
    await expect(tools.button('get_weather', tools.region('Lint')).first()).toBeVisible();
    await tools.button('Calls').click();
    await expect(tools.names.first()).toHaveText('search_web');
    await tools.search.fill('NOTE erasing');
    await expect(tools.names).toHaveText(['delete_notes']);
    await tools.search.clear();
    await tools.open('search_web', 'Calls');
    await app.main.getByRole('button', { name: /search_web\(/ }).click();
    await expect(page.locator('.inspector h2')).toHaveText('search_web');
    expect(app.traceId()).toBe(traceId);
  });

  await test.step('an edit outlasts a look elsewhere, and is saved with its note', async () => {
    await app.goTo('Tools');
    await tools.open('get_weather', 'Edit');
    await editor.typeDescription(BETTER);
    await tools.open('calculator', 'Definition');
    await tools.open('get_weather', 'Edit');
    await app.main.getByRole('textbox', { name: 'Note' }).fill('Mention rain');
    await tools.button('Save').click();
    await expect(app.notices).toContainText([`Saved in ${EXAMPLE}`]);
    expect(readFileSync(join(core.home, 'agents', 'weather.agent.json'), 'utf8')).toContain(BETTER);
  });

  await test.step('it goes home as an edits file, and as a patch that applies', async () => {
    await tools.button('Export the edit').click();
    const dialog = page.getByRole('dialog');
    await dialog.getByRole('radio', { name: 'Edits file' }).click();
    const edits = await tools.download(tools.button('Save the file', dialog));
    expect(JSON.parse(edits.text)).toEqual({ get_weather: { description: BETTER } });
    await dialog.getByRole('radio', { name: 'Unified diff' }).click();
    const patch = await tools.download(tools.button('Save the file', dialog));
    const original = await tools.download(tools.button('Save get_weather.json', dialog));
    const path = join(core.folder, original.name);
    writeFileSync(path, original.text);
    execFileSync('patch', ['-p1'], { cwd: core.folder, input: patch.text });
    expect(JSON.parse(readFileSync(path, 'utf8')).description).toBe(BETTER);
    await tools.button('Close', dialog).click();
  });

  await test.step('the history compares both versions, and reverts', async () => {
    await tools.showTab('History');
    await expect(tools.version('v2').getByRole('textbox')).toHaveValue('Mention rain');
    await expect(tools.version('v1')).toContainText('Used in 1 trace');
    await expect(tools.comparison.locator('.char-insert').first()).toBeVisible();
    await tools.button('Revert to v1').click();
    await expect(tools.version('v1')).toContainText('In use');
    await tools.button('Revert to v2').click();
    await expect(tools.version('v2')).toContainText('In use');
  });

  await tools.button('Try an edit').click();
  await page
    .getByRole('dialog')
    .getByRole('button', { name: /Model call 1/ })
    .click();
  await expect(page).toHaveURL(new RegExp(`page=trials&trace=${traceId}&step=`));
  await expect(editor.sent).toContainText(BETTER);
});

test('tools are called by hand, and a change on the server is flagged', async ({ page, core }) => {
  const [app, tools] = [new App(page), new ToolsPage(page)];
  const server = listedServer(core.folder, [
    bookTrip('Book a trip.', ['traveller', 'stops']),
    WAIT,
  ]);
  const edits = { book_trip: { description: 'Book flights and hotels for a trip.' } };
  const agent = {
    name: 'Travel',
    model: { api: 'builtin' },
    mcpServers: { travel: server.settings },
    edits,
  };
  writeFileSync(join(core.home, 'agents', 'travel.json'), JSON.stringify(agent));
  await app.open(core);
  await app.goTo('Tools');
  await tools.connect('Travel');
  await expect(tools.names).toHaveText(['book_trip', 'wait']);
  await tools.connect(EXAMPLE);

  await test.step('the form follows the schema, and marks what breaks it', async () => {
    await tools.open('book_trip', 'Call by hand');
    await tools.button('Add to stops').click();
    await tools.field('stops[0].city').fill('Oslo');
    await tools.field('stops[0].nights').fill('0');
    await tools.button('Call').click();
    await expect(tools.form.getByRole('alert')).toHaveText(['is required', 'must be >= 1']);
    await expect(tools.button('Call anyway')).toBeVisible();
    await tools.field('traveller').fill('Ada');
    await tools.field('stops[0].nights').fill('3');
    await tools.field('Kind of payment').selectOption('kind: "invoice"');
    await expect(tools.form.getByRole('alert')).toHaveText(['is required']);
    await tools.field('payment.company').fill('Acme');
    await tools.button('Send null for insured').click();
    await tools.field('labels').fill('{"team": "red"}');
    await expect(tools.form.getByRole('alert')).toHaveCount(0);
    await tools.button('Call').click();
    await expect(tools.result.getByRole('status').first()).toHaveText('Done');
    const sent = {
      traveller: 'Ada',
      cabin: 'economy',
      stops: [{ city: 'Oslo', nights: 3 }],
      payment: { kind: 'invoice', company: 'Acme' },
      insured: null,
      labels: { team: 'red' },
    };
    await expect(tools.result.locator('.verbatim')).toHaveText(JSON.stringify(sent));
    await tools.form.getByRole('radio', { name: 'JSON' }).click();
    await expect(tools.field('Arguments as JSON')).toHaveValue(JSON.stringify(sent, null, 2));
  });

  await test.step('a breaking change is told, and so is the edit that it outdates', async () => {
    server.define([
      bookTrip('Book a trip. Charges at once.', ['traveller', 'stops', 'payment']),
      WAIT,
    ]);
    await tools.connect('Travel', 'Reconnect');
    const [change, outdated] = [
      tools.region('Change on the server'),
      tools.region('Outdated edit'),
    ];
    await expect(change).toContainText('Breakingpayment is now required');
    await expect(outdated.locator('ins')).toContainText('Charges at once');
    await tools.button('See the diff').click();
    await expect(tools.comparison).toContainText('payment is now required');
    await tools.button('Dismiss', change).click();
    await tools.button('Keep my edit').click();
    await expect(change.or(outdated)).toHaveCount(0);
  });

  await test.step('an endless call shows progress, and can be cancelled', async () => {
    await tools.open('wait', 'Call by hand');
    await tools.button('Call').click();
    await expect(tools.result.getByRole('progressbar')).toBeVisible();
    await tools.button('Cancel').click();
    await expect(tools.result.getByRole('status').first()).toHaveText('Cancelled');
  });

  await test.step('a destructive call asks first, and is kept as a trace', async () => {
    await tools.open('delete_notes', 'Call by hand');
    await tools.button('Call').click();
    const dialog = page.getByRole('dialog', { name: 'Call delete_notes?' });
    await expect(dialog).toContainText('can delete or overwrite data');
    await tools.button('Call it', dialog).click();
    await expect(tools.result).toContainText('Deleted 0 notes.');
    await tools.button('Open the trace').click();
    await expect(app.title).toHaveText('By hand: delete_notes()');
    await app.waitForEnd();
  });
});
