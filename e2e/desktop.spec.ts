import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { callCore } from '../src/main/server/call-core.ts';
import { installPath } from '../src/main/install-paths.ts';
import { findRunningCore } from '../src/main/server/address.ts';
import { App } from './pages/app.ts';
import { type Core, expect } from './support/core.ts';
import {
  answerQuestions,
  clickMenu,
  type Desktop,
  electronArgs,
  electronBinary,
  openRecent,
  recentFiles,
  test,
} from './support/desktop.ts';

const PROMPT = 'What is the weather in Tokyo?';
const AGENT = installPath('resources', 'examples', 'weather.agent.json');

const sample = (name: string) => installPath('resources', 'samples', `${name}.loopscope`);

const electronNode = execFileSync(electronBinary, ['-p', 'process.versions.node'], {
  env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
  encoding: 'utf8',
});

async function recordTrace(core: Core): Promise<string> {
  return (await core.json<{ id: string }>('run', AGENT, PROMPT)).id;
}

const shownTrace = ({ window }: Desktop) => new URL(window.url()).searchParams.get('trace');

test('shows the running core, and confines the page', async ({ core, openDesktop }) => {
  const { app, main, window } = await openDesktop(`--trace-id=${await recordTrace(core)}`);
  expect(new URL(window.url()).origin).toBe(core.origin);
  await expect(window.getByRole('heading', { name: PROMPT })).toBeVisible();
  await expect(
    window.locator('.react-flow__node', { hasText: 'get_weather' }).first(),
  ).toBeVisible();
  await window.screenshot({ path: test.info().outputPath('window.png') });

  await test.step('a right click on selected text offers to copy it', async () => {
    const menus = await main.evaluateHandle(({ Menu }) => {
      const shown: string[][] = [];
      Menu.prototype.popup = function () {
        shown.push(this.items.flatMap(({ role }) => role ?? []));
      };
      return shown;
    });
    const heading = window.getByRole('heading', { name: PROMPT });
    await heading.selectText();
    await heading.click({ button: 'right', position: { x: 20, y: 10 } });
    await expect.poll(() => menus.jsonValue()).toEqual([['copy']]);
    await window.getByRole('searchbox').first().click({ button: 'right' });
    await expect.poll(async () => (await menus.jsonValue())[1]).toContain('paste');
  });

  await test.step('the page has the bridge and nothing else', async () => {
    const page = await window.evaluate(async () => ({
      nodeGlobals: ['require', 'process', 'Buffer', 'ipcRenderer'].filter(
        (name) => name in globalThis,
      ),
      bridge: Object.keys(globalThis.loopscopeDesktop).sort(),
      notifications: await Notification.requestPermission(),
      clipboardRead: (await navigator.permissions.query({ name: 'clipboard-read' })).state,
    }));
    expect(page).toEqual({
      nodeGlobals: [],
      bridge: ['chooseAgentFile', 'chooseTraceFiles', 'importFile', 'onRequest', 'stopImport'],
      notifications: 'denied',
      clipboardRead: 'denied',
    });

    const preferences = await main.evaluate(({ BrowserWindow }) =>
      BrowserWindow.getAllWindows()[0]?.webContents.getLastWebPreferences(),
    );
    expect(preferences).toMatchObject({
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
    });

    const unopened = await window.evaluate(
      (path) => globalThis.loopscopeDesktop.importFile(path, () => {}),
      sample('umbrella-tools'),
    );
    expect(unopened).toEqual({ error: 'That file was not opened in Loopscope.' });

    await window.evaluate(() => navigator.clipboard.writeText('copied'));
    expect(await main.evaluate(({ clipboard }) => clipboard.readText())).toBe('copied');
  });

  await test.step('it stays on the app, and only clicked web links go to the system', async () => {
    const visits: unknown[] = [];
    const site = createServer((request, response) =>
      response.end(String(visits.push(request.url))),
    );
    await once(site.listen(0, '127.0.0.1').unref(), 'listening');
    const elsewhere = `http://127.0.0.1:${(site.address() as AddressInfo).port}`;

    const opened = await main.evaluateHandle(({ shell }) => {
      const urls: string[] = [];
      shell.openExternal = async (url) => void urls.push(url);
      return urls;
    });
    const pressLink = async (href: string, target: string) => {
      await window.evaluate(
        (fields) => {
          document.body.appendChild(Object.assign(document.createElement('a'), fields)).focus();
        },
        { href, target, textContent: 'link' },
      );
      await window.keyboard.press('Enter');
    };

    await window.evaluate((url) => {
      open(`${url}/popup`);
      document.body
        .appendChild(Object.assign(document.createElement('a'), { href: `${url}/scripted` }))
        .click();
      location.href = `${url}/moved`;
    }, elsewhere);
    await pressLink('made-up-scheme:hello', '_blank');
    await pressLink(`${elsewhere}/new-tab`, '_blank');
    await pressLink(`${elsewhere}/same-tab`, '');

    await expect
      .poll(() => opened.jsonValue())
      .toEqual([`${elsewhere}/new-tab`, `${elsewhere}/same-tab`]);
    expect(await window.evaluate(() => location.origin)).toBe(core.origin);
    expect(app.windows()).toHaveLength(1);
    expect(visits).toEqual([]);
    site.close();
  });

  await test.step("it chooses an agent file, but only for the app's own page", async () => {
    await main.evaluate(({ dialog }) => {
      const answers = [['/agents/weather.json'], []];
      dialog.showOpenDialog = async () => ({ canceled: false, filePaths: answers.shift() ?? [] });
    });
    const choose = () => window.evaluate(() => globalThis.loopscopeDesktop.chooseAgentFile());
    expect(await choose()).toBe('/agents/weather.json');
    expect(await choose()).toBeNull();

    await main.evaluate(({ BrowserWindow }) =>
      BrowserWindow.getAllWindows()[0]?.loadURL('data:text/html,other'),
    );
    await expect(choose).rejects.toThrow("Only Loopscope's own page");
  });
});

test('opens, saves and remembers files, and the menus drive the page', async ({
  core,
  openDesktop,
}) => {
  const desktop = await openDesktop(pathToFileURL(sample('weather-react')).href);
  const { main, window } = desktop;
  const page = new App(window);
  const saved = join(core.folder, 'mon café.loopscope');
  const expectRecent = (...names: string[]) =>
    expect.poll(() => recentFiles(desktop)).toEqual(names.map((name) => `${name}.loopscope`));

  await expect(page.title).toBeVisible();
  await expectRecent('weather-react');
  const first = shownTrace(desktop);

  await test.step('export asks where to save', async () => {
    const offered = await main.evaluateHandle(({ session }, path) => {
      const dialogs: unknown[] = [];
      session.defaultSession.once('will-download', (_, item) => {
        dialogs.push(item.getSaveDialogOptions().defaultPath);
        item.setSavePath(path);
      });
      return dialogs;
    }, saved);
    await clickMenu(desktop, 'trace.export');
    await window.getByRole('button', { name: 'Save file' }).click();
    await expectRecent('mon café', 'weather-react');
    expect(await offered.jsonValue()).toEqual([expect.stringMatching(/[/\\].+\.loopscope$/)]);
  });

  await test.step("menu items run the page's commands", async () => {
    await clickMenu(desktop, 'run.new');
    await expect(window.getByRole('form', { name: 'New run' })).toBeVisible();
    await clickMenu(desktop, 'trace.export');
    await expect(page.notices.last()).toContainText('Open a trace first');
    await clickMenu(desktop, 'app.back');
    await expect.poll(() => shownTrace(desktop)).toBe(first);
    await clickMenu(desktop, 'app.forward');
    await expect.poll(() => shownTrace(desktop)).toBeNull();
    for (const id of ['app.palette', 'app.shortcuts']) {
      await clickMenu(desktop, id);
      await expect(window.getByRole('dialog')).toBeVisible();
      // A dialog is on the screen a moment before it listens.
      await expect(async () => {
        await window.keyboard.press('Escape');
        expect(await window.getByRole('dialog').count()).toBe(0);
      }).toPass();
    }
  });

  await test.step('the open dialog starts in the last folder, and a bad file is named', async () => {
    const notes = join(core.folder, 'notes.txt');
    writeFileSync(notes, 'Not a trace.');
    const folders = await main.evaluateHandle(
      ({ dialog }, filePaths) => {
        const started: unknown[] = [];
        dialog.showOpenDialog = async (_window, { defaultPath }) => {
          started.push(defaultPath);
          return { canceled: false, filePaths };
        };
        return started;
      },
      [notes, sample('umbrella-tools')],
    );
    await clickMenu(desktop, 'open');
    await expect(page.notices.filter({ hasText: 'notes.txt' })).toBeVisible();
    await expect(page.title).toContainText('umbrella');
    await expectRecent('umbrella-tools', 'mon café', 'weather-react');
    expect(await folders.jsonValue()).toEqual([core.folder]);
  });

  await test.step('a recent file opens again, and a missing one leaves the list', async () => {
    await openRecent(desktop, 2);
    await expect.poll(() => shownTrace(desktop)).toBe(first);
    await expectRecent('weather-react', 'umbrella-tools', 'mon café');
    rmSync(saved);
    await openRecent(desktop, 2);
    await expect(page.notices.filter({ hasText: `Cannot read ${saved}` })).toBeVisible();
    await expectRecent('weather-react', 'umbrella-tools');
    await clickMenu(desktop, 'recent.clear');
    await expectRecent();
  });

  await test.step('files from a second launch, the command and the Finder come here', async () => {
    const second = spawn(electronBinary, [...electronArgs, 'arithmetic-react.loopscope'], {
      cwd: installPath('resources', 'samples'),
      env: core.env,
      stdio: 'ignore',
    });
    expect(await once(second, 'exit')).toEqual([0, null]);
    await expectRecent('arithmetic-react');
    await expect(page.title).not.toContainText('weather');

    expect((await core.cli(sample('weather-react'))).status).toBe(0);
    await expect.poll(() => shownTrace(desktop)).toBe(first);

    await main.evaluate(
      ({ app }, path) => app.emit('open-file', { preventDefault() {} }, path),
      sample('umbrella-tools'),
    );
    await expect(page.title).toContainText('umbrella');
    await expectRecent('umbrella-tools', 'weather-react', 'arithmetic-react');
    expect(desktop.app.windows()).toHaveLength(1);
  });

  await clickMenu(desktop, 'tour.start');
  await expect(window.getByRole('region', { name: 'Tour' })).toBeVisible();
});

test('calls you to an approval, asks before quitting, and comes back as it was', async ({
  core,
  openDesktop,
}) => {
  const desktop = await openDesktop();
  const { main, window } = desktop;
  const page = new App(window);
  const asked = await answerQuestions(desktop, 'Cancel', 'Cancel', 'Cancel', 'Quit', 'Discard');
  const notifications = await main.evaluateHandle(({ Notification }) => {
    const shown: Electron.Notification[] = [];
    Notification.prototype.show = function () {
      shown.push(this);
    };
    return shown;
  });
  const close = () =>
    main.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]?.close());
  const boundsOf = ({ main }: Desktop) =>
    main.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]?.getBounds());

  await test.step('an unsaved agent holds the window open', async () => {
    await clickMenu(desktop, 'agent.new');
    await window.getByLabel('Name', { exact: true }).first().click();
    await close();
    await expect.poll(asked).toEqual(['Discard unsaved changes?']);
  });

  await test.step('a notification leads to the call that waits', async () => {
    const { id } = await callCore(core, 'runs.start', {
      agentPath: AGENT,
      prompt: PROMPT,
      approve: 'none',
    });
    await expect
      .poll(() => notifications.evaluate((shown) => shown.map(({ title, body }) => [title, body])))
      .toEqual([['Allow get_weather?', `A run waits for you: ${PROMPT}`]]);
    await notifications.evaluate(([shown]) => shown?.emit('click'));
    await expect(page.approval('get_weather')).toBeVisible();
    expect(shownTrace(desktop)).toBe(id);
  });

  await test.step('closing and quitting each ask first', async () => {
    await close();
    await expect.poll(async () => (await asked())[1]).toBe('Quit with 1 run under way?');
    await main.evaluate(({ app }) => app.quit());
    await expect.poll(async () => (await asked())[2]).toBe('Quit with 1 run under way?');
    await expect(page.approval('get_weather')).toBeVisible();
    expect(await notifications.evaluate(({ length }) => length)).toBe(1);
  });

  const size = { width: 960, height: 600 };
  await main.evaluate(({ BrowserWindow }, size) => {
    BrowserWindow.getAllWindows()[0]?.setBounds({ x: 20, y: 40, ...size });
  }, size);
  await expect.poll(() => window.evaluate(() => innerWidth)).toBeLessThanOrEqual(size.width);
  const sidebarWidth = async ({ window }: Desktop) =>
    Math.round((await new App(window).sidebar.boundingBox())?.width ?? 0);
  const firstWidth = await sidebarWidth(desktop);
  await window.getByRole('separator', { name: 'Resize the sidebar' }).press('ArrowRight');
  await expect.poll(() => sidebarWidth(desktop)).toBeGreaterThan(firstWidth);
  const [bounds, width] = [await boundsOf(desktop), await sidebarWidth(desktop)];
  await Promise.all([desktop.app.waitForEvent('close'), close()]);

  await test.step('the next window has its place and panes, on another port too', async () => {
    await core.stop();
    core.origin = '';
    await core.start();
    const next = await openDesktop();
    expect(await boundsOf(next)).toEqual(bounds);
    await expect.poll(() => sidebarWidth(next)).toBe(width);
  });
});

if (parseInt(electronNode) >= 22) {
  test('starts a core of its own when none runs, and ends it on quit', async ({
    core,
    openDesktop,
  }) => {
    const id = await recordTrace(core);
    await core.stop();
    const { quit, window } = await openDesktop(`--trace-id=${id}`);
    await expect(window.getByRole('heading', { name: PROMPT })).toBeVisible();
    expect(await findRunningCore(core.home)).toMatchObject({
      origin: new URL(window.url()).origin,
    });
    await quit();
    expect(await findRunningCore(core.home)).toBeNull();
  });
} else {
  test('says that this Electron is too old for a core of its own', async ({ core }) => {
    await core.stop();
    const electron = spawn(electronBinary, electronArgs, { env: core.env });
    let log = '';
    electron.stderr.on('data', (text) => (log += text));
    try {
      await expect.poll(() => log).toContain('Start `loopscope serve` first');
    } finally {
      electron.kill('SIGKILL');
    }
  });
}
