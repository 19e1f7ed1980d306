import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startScriptedModel } from '../src/main/models/testing/scripted-model.ts';
import { App } from './pages/app.ts';
import { Compare } from './pages/compare.ts';
import { EditDialog, ToolEditor } from './pages/edits.ts';
import { Graph } from './pages/graph.ts';
import { Inspector } from './pages/inspector.ts';
import { Timeline } from './pages/timeline.ts';
import { test as base, expect } from './support/core.ts';

const UMBRELLA = 'Should I bring an umbrella in Tokyo?';
const NOTE = 'Save a note to pack a raincoat';
const BETTER = 'Get weather for a city, including rain, to decide on an umbrella.';

const test = base.extend<{ app: App; inspector: Inspector; dialog: EditDialog; compare: Compare }>({
  app: ({ page }, provide) => provide(new App(page)),
  inspector: ({ page }, provide) => provide(new Inspector(page)),
  dialog: ({ page }, provide) => provide(new EditDialog(page)),
  compare: ({ page }, provide) => provide(new Compare(page)),
});

test('a wrong tool choice is found, fixed and compared, and outlasts a restart', async ({
  core,
  page,
  app,
  inspector,
  dialog,
  compare,
}) => {
  const graph = new Graph(page);
  const timeline = new Timeline(page);
  const agentFile = () => readFileSync(join(core.home, 'agents', 'weather.agent.json'), 'utf8');
  await app.open(core);
  const first = await app.run(UMBRELLA);

  await test.step('the vague description is missed', async () => {
    await expect(app.main).toContainText('builtin (not a language model)');
    await expect(graph.node(/search_web\(.*Done/)).toBeVisible();
    await expect(graph.node('Tool call: get_weather')).toHaveCount(0);
  });

  await test.step('approve a call', async () => {
    await app.followUp(NOTE);
    await expect(app.approval('save_note')).toContainText('pack a raincoat');
    await timeline.row('Tool call: save_note').click();
    await expect(inspector.header).toContainText('Waiting for approval');
    await expect(inspector.root.locator('.spinning')).toHaveCount(0);
    await app.answer('save_note', 'Allow once');
    await app.waitForEnd();
    await expect(inspector.section('What it got back')).toContainText('Saved note 1');
  });

  await test.step('play back', async () => {
    await timeline.button('Go to start').click();
    await expect(graph.node(/search_web\(.*not started yet/)).toBeAttached();
    await page.keyboard.press('Space');
    await expect(timeline.row(/save_note\(.*Done/)).toBeAttached();
    await expect(timeline.button('Play')).toBeVisible();
  });

  await test.step('inspect', async () => {
    await page.getByRole('tab', { name: 'Conversation' }).click();
    await inspector.transcript.hover();
    await page.mouse.wheel(0, -10_000);
    await inspector.select('Tool call: search_web');
    await expect(inspector.section('What it sent')).toContainText(UMBRELLA);
    await expect(inspector.section('What it got back')).toContainText('Where to buy an umbrella');
    await inspector.section('Asked for by').getByRole('button').first().click();
    await expect(inspector.section('Offered but not chosen')).toContainText('Get weather');
  });

  await test.step('edit the description', async () => {
    await inspector.editTool('get_weather');
    await expect(dialog.button('Save')).toBeDisabled();
    await expect(dialog.editor.markers).not.toHaveCount(0);
    await dialog.editor.typeDescription(BETTER);
    await expect(dialog.editor.changes.locator('ins')).toContainText('decide on an umbrella');
    await expect(dialog.editor.tokens).toContainText(/\+\d+/);
    await expect(dialog.editor.sent).toContainText(BETTER);

    await dialog.root.getByRole('radio', { name: 'ReAct' }).click();
    await expect(dialog.editor.sent).not.toContainText('"type":"function"');
    await expect(dialog.editor.sent).toContainText(BETTER);

    await page.keyboard.press('Escape');
    await expect(dialog.root).toBeHidden();
    await inspector.editTool('get_weather');
    await dialog.button('Try this edit').click();
    await expect(page).toHaveURL(/page=trials/);
    await expect(new ToolEditor(app.main).sent).toContainText(BETTER);
    await page.goBack();
    expect(agentFile()).not.toContain(BETTER);
    await inspector.editTool('get_weather');
    await expect(dialog.editor.sent).toContainText(BETTER);
    await dialog.note.fill('Speak of rain');
    await dialog.button('Save and run again').click();
  });

  await test.step('compare', async () => {
    await expect(compare.verdict).toHaveText(/The tool choice changed.*search_web.*get_weather/);
    await app.waitForEnd();
    await expect(compare.goingIn.getByRole('term')).toHaveText(['get_weather Description']);
    await expect(compare.goingIn.locator('ins')).toContainText('decide on an umbrella');
    await expect(compare.choices('after')).toHaveText(['get_weather(Tokyo)', 'Answer']);
    expect(agentFile()).toContain(BETTER);
    expect(agentFile()).toContain('// A seeded stand-in');

    await compare.steps.getByRole('button', { name: 'Send this message too' }).click();
    await app.answer('save_note', 'Allow once');
    await expect(compare.choices('after')).toHaveText([/^get_w/, 'Answer', /^save_n/, 'Answer']);
    await app.waitForEnd();
  });

  await test.step('restart and reopen', async () => {
    const second = app.traceId();
    await core.restart();
    await page.goto(core.traceUrl(first));
    await expect(app.traces).toHaveCount(2);
    await compare.show();
    await expect(compare.choices('before').first()).toContainText('search_web');
    await compare.choices('after').first().click();
    await expect(inspector.header).toContainText('get_weather');
    await inspector.showTab('Overview');
    await expect(inspector.section('What the model saw')).toContainText(`${BETTER}edited`);
    expect(app.traceId()).toBe(second);
  });

  await test.step('take the edit back', async () => {
    await inspector.root.getByRole('button', { name: 'Edit description' }).click();
    await dialog.root.getByRole('button', { name: 'Reset the description' }).click();
    await dialog.button('Save').click();
    await expect(app.notices).toContainText(['Saved get_weather']);
    expect(agentFile()).not.toContain('edits');
  });
});

test('an imported trace runs only on an agent that the user picks or accepts', async ({
  core,
  page,
  app,
  inspector,
  dialog,
  compare,
}) => {
  const save = { calls: [{ name: 'save_note', arguments: { text: 'Raincoat' } }] };
  await using model = await startScriptedModel([save, 'Saved.', save, 'Not saved.']);
  const mcpServers = { example: { command: 'loopscope', args: ['example-server'] } };
  const theirs = { name: 'Theirs', model: model.settings, mcpServers };
  writeFileSync(join(core.folder, 'theirs.json'), JSON.stringify(theirs));
  const { id } = await core.json<{ id: string }>('run', 'theirs.json', NOTE, '--approve', 'all');
  await core.cli('export', id, '-o', 'theirs.trace');
  await core.stop();
  core.env.LOOPSCOPE_HOME = join(core.folder, 'another-home');
  await core.start();
  const { traces } = await core.json<{ traces: { id: string }[] }>('import', 'theirs.trace');
  const imported = core.traceUrl(traces[0]?.id ?? '');
  const agentFiles = () => readdirSync(join(core.env.LOOPSCOPE_HOME, 'agents'));
  const chooser = dialog.agentChooser;

  await test.step("one of the user's agents", async () => {
    await page.goto(imported);
    await app.main.getByRole('button', { name: 'Run again' }).click();
    await expect(chooser.getByLabel('My agent', { exact: true })).toHaveText('Weather example');
    await chooser.getByRole('button', { name: 'Run' }).click();
    // The trace's "never ask" is not taken over.
    await app.answer('save_note', 'Allow once');
    await app.waitForEnd();
    await expect(compare.verdict).toHaveText('The same tools, with different arguments');
    await expect(compare.goingIn).toContainText('builtin (not a language model)');
  });

  await test.step("the trace's own settings", async () => {
    await page.goto(imported);
    await inspector.editTool('save_note');
    await dialog.editor.parameter('text').fill('The words to keep.');
    await dialog.button('Save and run again').click();
    await chooser.getByRole('radio', { name: "The trace's settings" }).check();
    await expect(chooser.getByRole('listitem')).toContainText([
      `Contacts ${model.baseUrl}`,
      'Starts loopscope example-server',
    ]);
    const proceed = chooser.getByRole('button', { name: 'Save and run again' });
    await expect(proceed).toBeDisabled();
    expect(model.requests).toHaveLength(2);
    expect(agentFiles()).toHaveLength(1);

    await chooser.getByRole('checkbox', { name: 'I trust' }).check();
    await proceed.click();
    await app.answer('save_note', 'Deny');
    await app.waitForEnd();
    await expect(compare.verdict).toHaveText('The same calls, with different results');
    await expect(compare.goingIn.getByRole('term')).toHaveText(['save_note Parameter text']);
    expect(model.requests[2]?.raw).toContain('The words to keep.');
    expect(agentFiles()).toHaveLength(2);
  });
});
