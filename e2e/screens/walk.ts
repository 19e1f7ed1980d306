import { expect, type Locator, type Page } from '@playwright/test';
import edits from '../../resources/examples/weather.edits.json' with { type: 'json' };
import { installPath } from '../../src/main/install-paths.ts';
import { App } from '../pages/app.ts';
import { Debug } from '../pages/debug.ts';
import { Graph } from '../pages/graph.ts';
import { Inspector } from '../pages/inspector.ts';
import { Suites } from '../pages/suites.ts';
import { ToolsPage } from '../pages/tools.ts';
import { Trials } from '../pages/trials.ts';
import type { Core } from '../support/core.ts';

const UMBRELLA = 'Should I bring an umbrella in Tokyo?';
const BETTER = edits.get_weather.description;

/** Is called on each screen, once it has loaded. `changed` selects all that is new on it. */
export type Look = (name: string, changed?: string) => Promise<void>;

const slug = (text: string) =>
  /^[a-z -]*/.exec(text.toLowerCase())?.[0].trim().replaceAll(' ', '-');

const panelOf = async (tab: Locator) => `[id="${await tab.getAttribute('aria-controls')}"]`;

class Walk {
  readonly page: Page;
  readonly app: App;
  readonly #look: Look;

  constructor(page: Page, look: Look) {
    this.page = page;
    this.app = new App(page);
    this.#look = look;
  }

  async look(name: string, changed?: string): Promise<void> {
    await expect(this.page.locator('.spinning:visible, [aria-busy=true]')).toHaveCount(0);
    await this.#look(name, changed);
  }

  press(name: string | RegExp, within: Locator = this.app.main): Promise<void> {
    return within.getByRole('button', { name }).first().click();
  }

  async eachTab(name: string, within: Locator): Promise<void> {
    const tabs = within.getByRole('tablist').first().getByRole('tab');
    await expect(tabs.first()).toBeVisible();
    for (const [index, tab] of (await tabs.all()).entries()) {
      await tab.click();
      await this.look(
        `${name}-${slug(await tab.innerText())}`,
        index > 0 ? await panelOf(tab) : undefined,
      );
    }
    await tabs.first().click();
  }

  /** Looks at the dialog that was just opened, and closes it from the keyboard. */
  async dialog(name: string): Promise<void> {
    const dialog = this.page.getByRole('dialog');
    await expect(dialog).toBeVisible();
    await this.look(`dialog-${name}`, '[role=dialog]');
    await dialog.focus();
    await this.page.keyboard.press('Escape');
    await expect(dialog).toBeHidden();
  }
}

async function emptyPages(walk: Walk): Promise<void> {
  await walk.look('first-screen');
  for (const name of ['Tools', 'Servers', 'Trials'] as const) {
    await walk.app.goTo(name);
    await walk.look(`${slug(name)}-empty`);
  }
  await walk.app.goTo('Traces');
  await walk.page.keyboard.press('ControlOrMeta+k');
  await walk.dialog('palette');
  await walk.app.main.click({ position: { x: 2, y: 2 } });
  await walk.page.keyboard.press('?');
  await walk.dialog('keys');
}

async function traceScreens(walk: Walk): Promise<void> {
  const { app, page } = walk;
  const [graph, inspector, debug] = [new Graph(page), new Inspector(page), new Debug(page)];
  await app.startRun('Save a note to buy milk');
  await expect(app.approval('save_note')).toBeVisible();
  await walk.look('approval');
  await app.answer('save_note', 'Deny');
  await app.waitForEnd();

  await app.run(UMBRELLA);
  await graph.node(/^Tool call: search_web/).click();
  await walk.eachTab('tool-call', inspector.root);
  await graph.node(/^Model call 1/).click();
  await walk.eachTab('model-call', inspector.root);
  for (const view of ['Conversation', 'Findings', 'Tokens']) {
    const tab = app.main.getByRole('tab', { name: view });
    await tab.click();
    await walk.look(`trace-${slug(view)}`, await panelOf(tab));
  }
  await walk.press('Prices');
  await walk.dialog('prices');
  await app.main.getByRole('tab', { name: 'Graph' }).click();
  await debug.openFork();
  await walk.dialog('fork');
  await debug.breakpointsButton.click();
  await debug.addBreakpoint('Before a tool', 'delete_notes');
  await walk.dialog('breakpoints');
  await app.choose('Export');
  await walk.dialog('export');
  await app.choose('Replay');
  await walk.dialog('replay');
  await inspector.editTool('get_weather');
  await walk.dialog('edit-tool');
}

async function fixScreens(walk: Walk, core: Core): Promise<void> {
  const { app, page } = walk;
  const [trials, suites] = [new Trials(page), new Suites(page)];
  const wrong = await app.run(UMBRELLA);
  await new Graph(page).node(/^Model call 1/).click();
  await trials.button('Try an edit').click();
  await trials.expected.selectOption('get_weather');
  await trials.pickTool('get_weather');
  await trials.editor.typeDescription(BETTER);
  await walk.look('trial-set-up');
  await trials.run();
  await walk.look('trial-verdict');
  await walk.press('Keep as a test');
  await walk.dialog('keep-as-test');

  const fork = await core.json<{ id: string }>(
    'fork',
    wrong,
    '--call',
    '1',
    '--edits',
    installPath('resources', 'examples', 'weather.edits.json'),
  );
  await page.goto(core.traceUrl(fork.id));
  await app.main.getByRole('tab', { name: 'Compare' }).click();
  await expect(app.main).toContainText('The tool choice changed');
  await walk.look('trace-compare');

  await app.goTo('Tests');
  await suites.showTab('Test an edit');
  await suites.editor.typeDescription(BETTER);
  await suites.run('Run with this edit');
  await walk.eachTab('suite', suites.root);
}

async function setUpScreens(walk: Walk): Promise<void> {
  const { app, page } = walk;
  const tools = new ToolsPage(page);
  await app.goTo('Tools');
  await tools.connect('Weather example');
  await walk.look('tools');
  await tools.open('get_weather', 'Edit');
  await walk.eachTab('tool', app.main);

  await app.goTo('Servers');
  await walk.press(/^example/, app.sidebar);
  await walk.eachTab('server', app.main);

  await app.goTo('Agents');
  await walk.look('agent');
  await walk.press('Import');
  await walk.dialog('import-servers');

  await app.goTo('Connect');
  for (const route of [
    'Model proxy',
    'Record a command',
    'MCP tap',
    'OpenTelemetry',
    'Import a file',
  ]) {
    await walk.press(route, app.sidebar);
    await walk.look(`connect-${slug(route)}`, route === 'Model proxy' ? undefined : 'main');
  }

  await app.goTo('Traces');
  await walk.press('New run', app.sidebar);
  await walk.press(/the samples/);
  await walk.press(/^Failed List the files.* 1 error 3 warnings/, app.traces);
  await app.main.getByRole('tab', { name: 'Findings' }).click();
  await walk.look('sample-findings');
}

/** Two walks that between them pass every page, tab and main dialog. Each needs a fresh core. */
export const WALKS: Record<string, (page: Page, core: Core, look: Look) => Promise<void>> = {
  async 'running and inspecting'(page, core, look) {
    const walk = new Walk(page, look);
    await walk.app.open(core);
    await emptyPages(walk);
    await traceScreens(walk);
  },
  async 'fixing and setting up'(page, core, look) {
    const walk = new Walk(page, look);
    await walk.app.open(core);
    await fixScreens(walk, core);
    await setUpScreens(walk);
  },
};
