import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { installPath } from '../src/main/install-paths.ts';
import { startScriptedModel } from '../src/main/models/testing/scripted-model.ts';
import { testPython } from '../src/main/testing/python.ts';
import { App } from './pages/app.ts';
import { Inspector } from './pages/inspector.ts';
import { ToolsPage } from './pages/tools.ts';
import { expect, test } from './support/core.ts';

test('a Python tool is added, fails, and is fixed in its source', async ({ core, page }) => {
  const [app, inspector, tools] = [new App(page), new Inspector(page), new ToolsPage(page)];
  const calls = [{ name: 'count_copies', arguments: { title: 'Ulysses' } }];
  await using model = await startScriptedModel([{ calls }, 'We do not have it.']);
  const file = join(core.folder, 'library.py');
  const agent = join(core.folder, 'library.agent.json');
  cpSync(installPath('resources', 'examples', 'tools', 'library.py'), file);
  writeFileSync(agent, JSON.stringify({ name: 'Library', model: model.settings }));
  const headers = { authorization: `Bearer ${core.token}` };
  await page.request.post(`${core.origin}/api/agents.add`, { headers, data: { path: agent } });

  await test.step('add the file and a fixed tool', async () => {
    await app.open(core);
    await app.goTo('Agents');
    await app.sidebar.getByText('Library', { exact: true }).click();
    await tools.button('Add a tool file').click();
    await tools.region('Tool files').getByLabel('Path').fill('library.py');
    await tools.region('Tool files').getByLabel('Python', { exact: true }).fill(testPython());
    await tools.button('Add a fixed tool').click();
    await tools.region('Fixed tools').getByLabel('Tool name').fill('recommend');
    await tools.region('Fixed tools').getByLabel('Result').fill('{"title": "Solaris"}');
    await tools.button('Save').click();
    await expect(app.notices).toContainText(['Saved Library.']);
    expect(JSON.parse(readFileSync(agent, 'utf8'))).toMatchObject({
      toolFiles: [{ path: 'library.py', python: testPython() }],
      fixedTools: [{ name: 'recommend', result: { title: 'Solaris' } }],
    });
  });

  const { id } = await core.json<{ id: string }>('run', agent, 'Any Ulysses?', '--approve', 'all');
  async function seeTheFailure() {
    await inspector.select('Tool call: count_copies');
    await inspector.showTab('Overview');
    await expect(inspector.section('What it got back')).toContainText('line 18, in count_copies');
    await expect(inspector.section('What the model saw')).toContainText('parse_docstring=True');
    await inspector.showTab('Source');
    await expect(inspector.section('Implementation')).toContainText('library.py:10');
    await expect(inspector.section('Implementation')).toContainText('return COPIES[title]');
  }
  await inspector.open(core.traceUrl(id));
  await seeTheFailure();

  await test.step('a save makes a version', async () => {
    await app.goTo('Tools');
    await tools.connect('Library');
    await tools.open('count_copies', 'Definition');
    const fixed = readFileSync(file, 'utf8').replace('COPIES[title]', 'COPIES.get(title, 0)');
    writeFileSync(file, `# A new first line.\n${fixed}`);
    await expect(tools.region('Implementation')).toContainText('COPIES.get(title, 0)');
    await expect(tools.region('Implementation')).toContainText('library.py:11');
    await expect(tools.main.getByRole('tab', { name: 'History' })).toContainText('2');
    await tools.button('Disconnect Library').click();
  });

  await test.step('a description is written back', async () => {
    const wanted = 'Count the "free" copies.\n\nUse this before a reservation.';
    await tools.showTab('Edit');
    await tools.main.locator('.view-lines').first().click();
    await page.keyboard.press('ControlOrMeta+a');
    await page.keyboard.insertText(wanted);
    await tools.button('Write to source').click();
    const dialog = page.getByRole('dialog');
    await expect(dialog.locator('[data-line=added]').last()).toContainText('Use this before');
    await tools.button('Write the file', dialog).click();
    await expect(app.notices.last()).toHaveText('Wrote it into library.py.');
    expect(readFileSync(file, 'utf8')).toContain('\n    Use this before a reservation.\n    """');
    await expect(tools.button('Write to source')).toBeDisabled();
  });

  await test.step('an imported trace shows the source, and runs nothing', async () => {
    const ran = join(core.folder, 'ran');
    writeFileSync(file, `open(${JSON.stringify(ran)}, "w")\n`);
    await core.cli('export', id, '-o', 'run.loopscope');
    await page.goto('about:blank');
    await page.request.post(`${core.origin}/api/traces.delete`, { headers, data: { id } });
    const { traces } = await core.json<{ traces: [{ id: string }] }>('import', 'run.loopscope');
    await inspector.open(core.traceUrl(traces[0].id));
    await seeTheFailure();
    expect(await core.json('replay', traces[0].id)).toMatchObject({ divergence: null });
    expect(existsSync(ran)).toBe(false);
  });
});
