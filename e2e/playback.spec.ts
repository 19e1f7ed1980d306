import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Script, startScriptedModel } from '../src/main/models/testing/scripted-model.ts';
import { Graph } from './pages/graph.ts';
import { Timeline } from './pages/timeline.ts';
import { test as base, expect } from './support/core.ts';

const PROMPT = 'Plan a day out';
const ANSWER = 'Take an umbrella.';
const weather = (city: string) => ({ name: 'get_weather', arguments: { city } });
const SLOW_CALL = { name: 'build_climate_report', arguments: { city: 'Tokyo' } };
const HELD_CALL = { name: 'save_note', arguments: { text: 'Umbrella' } };

interface Fixtures {
  graph: Graph;
  timeline: Timeline;
  /** Starts a run of the example server with a scripted model, and opens it. */
  start(script: Script): Promise<void>;
  /** The same, and waits for the answer. */
  record(script: Script): Promise<void>;
}

const test = base.extend<Fixtures>({
  graph: ({ page }, provide) => provide(new Graph(page)),
  timeline: ({ page }, provide) => provide(new Timeline(page)),
  start: async ({ core, page, request }, provide) => {
    await using models = new AsyncDisposableStack();
    await provide(async (script) => {
      const model = models.use(await startScriptedModel(script));
      const agentPath = join(core.folder, 'scripted.agent.json');
      const mcpServers = { example: { command: 'loopscope', args: ['example-server'] } };
      writeFileSync(agentPath, JSON.stringify({ model: model.settings, mcpServers }));
      const response = await request.post(`${core.origin}/api/runs.start`, {
        headers: { authorization: `Bearer ${core.token}` },
        data: { agentPath, prompt: PROMPT },
      });
      await expect(response).toBeOK();
      await page.goto(core.traceUrl((await response.json()).id));
    });
  },
  record: ({ start, graph, timeline }, provide) =>
    provide(async (script) => {
      await start(script);
      await expect(graph.node(`Answer: ${ANSWER}`)).toBeAttached({ timeout: 90_000 });
      await expect(timeline.button('Live')).toBeHidden();
    }),
});

test.use({ reducedMotion: 'no-preference' });

test('both panes say what happened, and share selection and hover', async ({
  record,
  graph,
  timeline,
}) => {
  await record([{ status: 429 }, { calls: [weather('Tokyo'), weather('Atlantis')] }, ANSWER]);
  await expect(graph.nodes).toHaveCount(6);
  await expect(graph.node('Model call 1')).toHaveAccessibleName(/15 tokens.*1 retry/);
  await expect(graph.node('get_weather(Tokyo), Done')).toContainText('chance of rain');
  await expect(timeline.row('get_weather(Atlantis), Failed')).toHaveAttribute('aria-level', '2');
  for (const node of await graph.nodes.all()) await expect(node).toBeInViewport({ ratio: 0.99 });

  await graph.node('get_weather(Tokyo)').click();
  await expect(timeline.selected).toHaveAccessibleName(/get_weather\(Tokyo\)/);
  await timeline.row('Model call 1').click();
  await expect(graph.selected).toHaveAccessibleName(/^Model call 1/);
  await timeline.row('get_weather(Atlantis)').hover();
  await expect(graph.node('get_weather(Atlantis)')).toHaveAttribute('data-hovered');
});

test('an answer reads as running text, and loses no number to Markdown', async ({
  start,
  graph,
}) => {
  await start(['42.\n\n# Why\n\n> Since `6 * 7` is **that**, and 7 > 6 <b>']);
  await expect(graph.node('Answer:')).toContainText('42. Why Since 6 * 7 is that, and 7 > 6 <b>');
});

test('the keys step through time, and later steps give nothing away', async ({
  page,
  record,
  graph,
  timeline,
}) => {
  await record([{ calls: [weather('Atlantis')] }, ANSWER]);
  await page.keyboard.press('Home');
  await expect(graph.selected).toHaveAccessibleName(`User message: ${PROMPT}`);
  await expect(graph.node('get_weather(Atlantis), not started yet')).toBeVisible();
  await expect(graph.root).not.toContainText(ANSWER);
  await expect(timeline.row('Failed')).toHaveCount(0);

  await page.keyboard.press('ArrowRight');
  await expect(graph.selected).toHaveAccessibleName(/Connect to example, Running/);
  await page.keyboard.press('ArrowRight');
  await expect(graph.selected).toHaveAccessibleName(/Connect to example, Done/);
  await page.keyboard.press('ArrowLeft');
  await expect(graph.selected).toHaveAccessibleName(/Connect to example, Running/);
  await page.keyboard.press('ArrowDown');
  await expect(graph.selected).toHaveAccessibleName(/^Model call 1.*not started yet/);

  await page.keyboard.press('End');
  await expect(graph.selected).toContainText(ANSWER);
  await timeline.button('Step back').click();
  await expect(graph.selected).toHaveAccessibleName(/^Model call 2.*Running/);
  await timeline.button('Play').click();
  await expect(graph.selected).toContainText(ANSWER);
  await expect(timeline.button('Play')).toBeVisible();
  await expect(page).not.toHaveURL(/playhead/);
});

test('Space plays after any click, and leaves fields and the keyboard user alone', async ({
  page,
  record,
  graph,
  timeline,
}) => {
  await record([{ calls: [SLOW_CALL] }, ANSWER]);
  await timeline.setSpeed('0.1×');
  const clicked = [
    graph.node('build_climate_report(Tokyo)'),
    timeline.row('Model call 1'),
    page.getByRole('list', { name: 'Traces' }).getByText(PROMPT),
    page.getByRole('tab', { name: 'Graph' }),
    timeline.button('Go to end'),
    timeline.scrubber,
  ];
  for (const control of clicked) {
    await control.click();
    await page.keyboard.press('Space');
    await expect(timeline.button('Pause')).toBeVisible();
    await page.keyboard.press('Space');
    await expect(timeline.button('Play')).toBeVisible();
    await expect(page).toHaveURL(/playhead/);
  }

  const position = await timeline.scrubber.inputValue();
  const search = page.getByRole('searchbox', { name: 'Search traces' });
  await search.pressSequentially('a day');
  await search.press('Home');
  await expect(search).toHaveValue('a day');
  await page.getByRole('tab', { name: 'Graph' }).press('ArrowRight');
  await expect(page.getByRole('tab', { name: 'Conversation' })).toBeFocused();
  await expect(timeline.scrubber).toHaveValue(position);

  await timeline.button('Step back').focus();
  await page.keyboard.press('Shift+Tab');
  await page.keyboard.press('Space');
  await expect(timeline.scrubber).toHaveValue('0');
  await expect(timeline.button('Play')).toBeVisible();
});

test('the waterfall answers the pointer and the zoom keys', async ({ page, record, timeline }) => {
  await record([{ calls: [SLOW_CALL] }, ANSWER]);
  const fitAll = timeline.button('Fit timeline');
  const [x, y] = await timeline.point(0.5, timeline.row('Model call 1'));
  await page.mouse.move(x, y);
  await expect(page.getByRole('tooltip')).toContainText(/First token[\d,.]+ ms/);
  await page.mouse.down();
  await page.mouse.move(x + 4, y);
  await page.mouse.up();
  await expect(timeline.selected).toHaveAccessibleName(/^Model call 1/);

  const whole = await timeline.picture();
  const zooms = [
    () => page.mouse.dblclick(x, y),
    () => page.keyboard.press('f'),
    () => page.keyboard.press('w'),
    async () => {
      await page.keyboard.down('Control');
      await page.mouse.wheel(0, -200);
      await page.keyboard.up('Control');
    },
  ];
  for (const zoom of zooms) {
    await zoom();
    await expect(fitAll).toBeEnabled();
    await expect.poll(() => timeline.picture()).not.toBe(whole);
    await page.keyboard.press('0');
    await expect(fitAll).toBeDisabled();
  }

  await expect.poll(() => timeline.picture()).toBe(whole);
  await page.emulateMedia({ colorScheme: 'dark' });
  await expect.poll(() => timeline.picture()).not.toBe(whole);

  await page.mouse.move(...(await timeline.point(0.1)));
  await page.mouse.down();
  await page.mouse.move(...(await timeline.point(0.5)));
  await page.mouse.up();
  await expect(timeline.scrubber).toHaveValue(/^(49\d|50\d)$/);
});

test('a live run shows a held call as waiting, and can be rewound and rejoined', async ({
  page,
  start,
  graph,
  timeline,
}) => {
  await start([{ calls: [HELD_CALL] }, { calls: [SLOW_CALL] }, ANSWER]);
  const waiting = 'save_note(Umbrella), Waiting for approval';
  await expect(graph.node(waiting)).toBeVisible();
  await expect(timeline.row(waiting)).toBeVisible();
  const earlier = await timeline.scrubber.getAttribute('aria-valuetext');
  await expect(timeline.scrubber).not.toHaveAttribute('aria-valuetext', earlier!);

  await timeline.button('Go to start').click();
  await expect(timeline.button('Live')).toHaveAttribute('aria-pressed', 'false');
  await expect(graph.node(waiting)).toBeHidden();
  await timeline.button('Live').click();
  await expect(graph.node(waiting)).toBeVisible();

  await page.getByRole('button', { name: 'Allow once' }).click();
  await expect(graph.node('Approval: Allow save_note?').locator('.node-face')).toHaveText(
    'Allowed',
  );
  await expect(graph.node(`Answer: ${ANSWER}`)).toBeInViewport();
  await graph.node('Model call 3').press('End');
  await expect(async () => {
    await page.keyboard.press('ArrowLeft');
    await expect(graph.selected.locator('progress')).toHaveAttribute('value', '1', {
      timeout: 500,
    });
  }).toPass({ intervals: [0] });
});

test('a long run mounts only what is in view, and leaves a user who looked away', async ({
  page,
  start,
  graph,
  timeline,
}) => {
  const turns = 12;
  const calls = Array.from({ length: 10 }, () => weather('Tokyo'));
  const { promise: released, resolve: release } = Promise.withResolvers<void>();
  await start(async (_, index) => {
    if (index === turns - 1) await released;
    return index < turns ? { calls } : ANSWER;
  });
  await expect(graph.node(`Model call ${turns}:`)).toBeInViewport({ timeout: 90_000 });
  await expect(timeline.row(`Model call ${turns}:`)).toBeInViewport();
  expect(await graph.nodes.count()).toBeLessThan(50);
  expect(await timeline.rows.count()).toBeLessThan(50);

  await graph.scroll(-2000);
  await expect(graph.node(`Model call ${turns}:`)).not.toBeInViewport();
  release();
  await expect(timeline.row(`Answer: ${ANSWER}`)).toBeInViewport();
  await expect(timeline.button('Live')).toBeHidden();
  await expect(graph.node(`Answer: ${ANSWER}`)).not.toBeInViewport();

  await page.keyboard.press('Home');
  await expect(graph.node(`User message: ${PROMPT}`)).toBeInViewport();
  await expect(timeline.selected).toBeInViewport();
});

test('the canvas lines up with the list when a trace opens on a late step', async ({
  page,
  core,
}) => {
  const file = join(core.folder, 'chat.json');
  const roles = ['user', 'assistant'];
  const messages = Array.from({ length: 40 }, (_, at) => ({
    role: roles[at % 2],
    content: `Turn ${at}`,
  }));
  writeFileSync(file, JSON.stringify(messages));
  const { traces } = await core.json<{ traces: { id: string }[] }>('import', file);
  await page.goto(core.traceUrl(traces[0]!.id));
  const timeline = new Timeline(page);
  await expect(timeline.selected).toBeInViewport();
  await page.evaluate(() => document.fonts.ready);
  const scrollBy = (px: number) =>
    timeline.root.locator('.timeline-scroller').evaluate(async (list, by) => {
      list.scrollBy(0, by);
      await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
    }, px);
  await scrollBy(0);
  const opened = await timeline.picture();
  await scrollBy(-5);
  await scrollBy(5);
  expect((await timeline.picture()) === opened).toBe(true);
});
