import { App } from './pages/app.ts';
import { Inspector } from './pages/inspector.ts';
import { Timeline } from './pages/timeline.ts';
import { expect, test } from './support/core.ts';

test.use({ permissions: ['clipboard-read', 'clipboard-write'] });

test('the palette, history, notes, tags, copying and undo work from the keyboard', async ({
  core,
  page,
}) => {
  const [app, inspector] = [new App(page), new Inspector(page)];
  const { keyboard } = page;
  const palette = page.getByRole('dialog', { name: 'Command palette' });
  const clipboard = () => page.evaluate<string>('navigator.clipboard.readText()');
  const sidebarWidth = async () => (await app.sidebar.boundingBox())?.width;
  const heading = app.main.getByRole('heading', { level: 1 });
  async function choose(search: string, first: string | RegExp = search) {
    await keyboard.press('ControlOrMeta+Shift+P');
    await palette.getByRole('combobox').fill(search);
    await expect(palette.getByRole('option', { selected: true })).toContainText(first);
    await keyboard.press('Enter');
    await expect(palette).toBeHidden();
  }

  await app.open(core);
  await expect(app.sidebar.getByRole('button', { name: 'Back' })).toBeDisabled();
  const id = await app.run('Get the weather in Paris');

  await test.step('history holds places, and not selections or playhead moves', async () => {
    for (const key of ['Home', 'ArrowRight', 'ArrowRight', 'End', '2']) await keyboard.press(key);
    await choose('get_weather', /get_weather.*Tool/);
    await expect(heading).toHaveText('get_weather');
    await keyboard.press(process.platform === 'darwin' ? 'Meta+[' : 'Alt+ArrowLeft');
    await expect(page.getByRole('tab', { name: 'Conversation', selected: true })).toBeVisible();
    await app.sidebar.getByRole('button', { name: 'Back' }).click();
    await expect(page.getByRole('form', { name: 'New run' })).toBeVisible();
    await page.getByRole('separator', { name: 'Resize the sidebar' }).press('ArrowRight');
    await expect.poll(sidebarWidth).toBeGreaterThan(320);
    await page.reload();
    await expect.poll(sidebarWidth).toBeGreaterThan(320);
    await expect(app.sidebar.getByRole('button', { name: 'Back' })).toBeDisabled();
    await expect(app.sidebar.getByRole('button', { name: 'Forward' })).toBeEnabled();
    await app.main.dispatchEvent('mouseup', { button: 4 });
    await expect(app.title).toContainText('Paris');
  });

  await test.step('a note and tags are edited, listed, searched and filtered', async () => {
    await keyboard.press('t');
    await page.getByLabel('New tag').fill('<b>Prod</b>');
    await keyboard.press('Enter');
    await page.getByLabel('New tag').fill('dropped');
    await keyboard.press('Escape');
    await keyboard.press('n');
    await page.getByLabel('Note', { exact: true }).fill('Reported');
    await keyboard.press('Enter');
    await expect(page.getByRole('note')).toHaveText('Reported');
    await keyboard.press('n');
    await page.getByLabel('Note', { exact: true }).fill('Reported by Zoë');
    await keyboard.press('Escape');
    await expect(page.getByRole('note')).toHaveText('Reported by Zoë');
    await expect(page.getByRole('button', { name: 'Edit the note' })).toBeFocused();
    await keyboard.press('Enter');
    await keyboard.type(' on Friday');
    await choose('Open the samples');
    await expect(app.traces).toHaveCount(9);

    await app.sidebar.getByLabel('Filter by tag').selectOption({ label: '<b>Prod</b> (1)' });
    await expect(app.traces).toHaveText([/Paris.*<b>Prod<\/b>$/]);
    await choose('Trials');
    await choose('zoe friday', 'Get the weather in Paris');
    await expect(page.getByRole('tab', { name: 'Conversation', selected: true })).toBeVisible();
    expect(await core.json('ls', '--tag', '<B>prod</B>')).toMatchObject([
      { id, note: 'Reported by Zoë on Friday', tags: ['<b>Prod</b>'] },
    ]);
  });

  await test.step('one value of a tree is copied', async () => {
    await new Timeline(page).row(/^Tool call: get_weather/).click();
    await inspector.section('What it sent').getByTitle('Copy city').press('Enter');
    await expect.poll(clipboard).toBe('Paris');
    await choose("Copy the trace's id");
    await expect.poll(clipboard).toBe(id);
  });

  await test.step('a delete is undone, and one that is not outlasts the page', async () => {
    await choose('Delete the trace');
    await expect(app.sidebar).toContainText('No trace matches');
    await expect(page.getByLabel('Message')).toBeFocused();
    await keyboard.press('ControlOrMeta+z');
    await expect(page.locator('.trace-header')).toContainText('Reported by Zoë');

    await choose('weather suite', /Weather example.*14 cases/);
    const cases = page.getByRole('list', { name: 'Cases' }).getByRole('listitem');
    await page.getByRole('button', { name: 'Delete case 1', exact: true }).click();
    await expect(cases).toHaveCount(13);
    await app.notices.getByRole('button', { name: 'Undo' }).click();
    await expect(cases.first()).toContainText('What is the weather in Oslo?');

    await page.goBack();
    await app.choose('Delete');
    await expect(app.notices).toContainText(['Deleted “Get the weather in Paris”.']);
    await page.goto(core.traceUrl(id));
    await expect(app.main).toContainText('There is no such trace');
    await expect(app.traces).toHaveCount(8);
  });
});
