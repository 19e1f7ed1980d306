import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startScriptedModel } from '../src/main/models/testing/scripted-model.ts';
import type { Report } from '../src/shared/trace/report.ts';
import { App } from './pages/app.ts';
import { Graph } from './pages/graph.ts';
import { test as base, expect } from './support/core.ts';

const test = base.extend<{ app: App; graph: Graph }>({
  app: ({ page }, provide) => provide(new App(page)),
  graph: ({ page }, provide) => provide(new Graph(page)),
});

test.use({ reducedMotion: 'no-preference' });

test('calls are allowed once, always or not at all, over several turns', async ({
  app,
  core,
  graph,
  page,
}) => {
  const save = async (note: string) => {
    await app.followUp(`Save a note to ${note}`);
    await expect(graph.node(new RegExp(`^Tool call: save_note.*${note}`))).toBeVisible();
  };
  await app.open(core);
  await page.getByRole('button', { name: 'Save a note to pack a raincoat' }).click();
  await expect(app.approval('save_note')).toContainText(/text.*pack a raincoat/);
  await expect(app.approval('save_note')).not.toContainText('Destructive');
  await expect(page).toHaveTitle(/^Approve\?/);
  await page.reload();
  await app.answer('save_note', 'Allow once');
  await save('buy boots');
  await app.answer('save_note', 'Always allow');
  await save('call home');

  await app.followUp('Delete all notes');
  await expect(app.approval('delete_notes')).toContainText('Destructive: the server says');
  await app.answer('delete_notes', 'Deny');
  await app.waitForEnd();
  const { toolCalls } = await core.json<Report>('show', app.traceId());
  expect(toolCalls.map(({ status }) => status)).toEqual(['ok', 'ok', 'ok', 'denied']);
  expect(toolCalls[2]?.result).toContain('Saved note 3');
});

test('a reply streams in, and outlasts both Stop and the death of the core', async ({
  app,
  core,
  page,
}) => {
  await using model = await startScriptedModel([
    { text: 'First half of a thought', stall: true },
    { text: 'Second try at it', stall: true },
    'All done.',
  ]);
  const agent = { name: 'Slow', model: model.settings };
  writeFileSync(join(core.home, 'agents', 'slow.json'), JSON.stringify(agent));
  await app.open(core);
  await app.startRun('Think aloud', { agent: 'Slow' });
  await page.getByRole('tab', { name: 'Conversation' }).click();
  const conversation = page.getByRole('tabpanel', { name: 'Conversation' });
  await expect(conversation).toContainText('First half of a');
  await expect(app.status).toHaveText('Running');
  await page.getByRole('button', { name: 'Stop' }).click();
  await app.waitForEnd('Cancelled');

  await app.followUp('Once more');
  await expect(conversation).toContainText('Second try at');
  await core.stop('SIGKILL');
  const banner = page.locator('.connection-banner');
  await expect(banner).toContainText('Loopscope is not answering');
  await core.start();
  await expect(banner).toBeHidden();
  await app.waitForEnd('Interrupted');

  await page.reload();
  await expect(conversation).toContainText(/First half of a.*Second try at/);
  await app.followUp('Finish');
  await expect(conversation).toContainText('All done.');
  await app.waitForEnd();
  const asked = model.requests[2]?.body.messages.filter(({ role }) => role === 'user');
  expect(JSON.stringify(asked)).toMatch(/Think aloud.*Once more.*Finish/);
});

test('traces are searched, renamed, exported, deleted and imported', async ({
  app,
  core,
  graph,
  page,
  pageErrors,
}) => {
  const name = '<b>Snow</b> & "ice"';
  await app.open(core);
  await core.json(
    'run',
    join(core.home, 'agents', 'weather.agent.json'),
    'Get the weather in Oslo',
  );
  await expect(app.traces, "another process's run").toHaveText([/Oslo/]);
  await app.run('Calculate 6 * 7', { format: 'ReAct' });
  await expect(app.traces).toHaveText([/Calculate.*ReAct/, /Oslo.*Native tools/]);

  const search = page.getByRole('searchbox', { name: 'Search traces' });
  await page.keyboard.press('ControlOrMeta+f');
  await page.keyboard.insertText('"unheard AND (of*');
  await expect(app.sidebar).toContainText('No trace matches');
  await search.fill('light snow');
  await expect(app.traces.locator('mark')).toHaveText([/light/]);
  await search.press('Enter');
  await expect(graph.selected).toHaveAccessibleName(/get_weather\(Oslo\)/);
  await search.clear();

  const title = page.getByRole('textbox', { name: 'Title' });
  await app.choose('Rename');
  await title.fill('Not this');
  await title.press('Escape');
  await expect(app.title).toHaveText('Get the weather in Oslo');
  await app.title.click();
  await title.fill(name);
  await title.press('Enter');
  await expect(app.traces.last()).toContainText(name);

  const downloading = page.waitForEvent('download');
  await app.choose('Export');
  await page.getByRole('button', { name: 'Save file' }).click();
  const [exported, junk] = [join(core.folder, 'exported'), join(core.folder, 'junk.txt')];
  await (await downloading).saveAs(exported);
  const address = page.url();
  await app.choose('Delete');
  await expect(app.traces).toHaveText([/Calculate/]);
  await page.goto(address);
  await expect(app.main).toContainText('There is no such trace');

  pageErrors.allow(/status of 400/);
  writeFileSync(junk, 'Not a trace');
  await app.importFiles(junk, exported);
  await expect(app.notices).toContainText(['junk.txt', 'Imported 1 trace.']);
  await expect(app.title).toHaveText(name);
  await expect(graph.node('get_weather(Oslo), Done')).toBeVisible();
  await expect(page.getByRole('textbox', { name: 'Follow-up message' })).toBeHidden();

  await app.goTo('Traces');
  await page.getByRole('button', { name: 'Open the samples' }).click();
  await expect(page.locator('.trace-header')).toContainText('Sample');
  await expect(graph.node(/^User message/)).toBeAttached();
});

test('the page is locked without its token, and fits a narrow window', async ({
  app,
  core,
  page,
  pageErrors,
}) => {
  pageErrors.allow(/status of 401/);
  await page.setViewportSize({ width: 720, height: 800 });
  await page.goto(core.origin);
  await expect(page.getByRole('heading')).toHaveText("This page needs Loopscope's token");
  await page.goto(core.url);
  await expect(page.getByRole('form', { name: 'New run' })).toBeVisible();
  expect(page.url()).not.toContain(core.token);

  await app.run('Get the weather in Paris');
  await expect(app.traces).toBeHidden();
  await app.sidebar.getByRole('button', { name: 'Show the list' }).click();
  await app.traces.getByText('Paris').click();
  await expect(app.traces).toBeHidden();
  await page.setViewportSize({ width: 1440, height: 900 });
  await expect(app.traces).toBeVisible();

  await page.keyboard.press('?');
  await expect(page.getByRole('dialog', { name: 'Keyboard shortcuts' })).toContainText('Space');
});
