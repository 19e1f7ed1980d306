import { callTrace, flatTrace, seed } from '../bench/page/seed.ts';
import { App } from './pages/app.ts';
import { Graph } from './pages/graph.ts';
import { Timeline } from './pages/timeline.ts';
import { expect, test } from './support/core.ts';

/** More than one page of the API. */
const STEPS = 5200;
const TRACES = 250;
const FEW = 80;

test('a large trace, result and list are windowed, and their ends are in reach', async ({
  core,
  page,
}) => {
  seed(core.home, [
    callTrace('result', `${'word '.repeat(250_000)}the-last-word`),
    ...Array.from({ length: TRACES - 2 }, (_, number) => callTrace(`small-${number}`, 'ok')),
    flatTrace('flat', STEPS),
  ]);
  const [app, graph, timeline] = [new App(page), new Graph(page), new Timeline(page)];
  await page.goto(core.traceUrl('flat'));

  await test.step('the trace', async () => {
    const last = /^Tool call: step_19/;
    await expect(timeline.root).toContainText('5,200 steps');
    await expect(timeline.selected).toHaveAccessibleName(last);
    await expect(timeline.selected).toHaveAttribute('id', new RegExp(`-${STEPS - 1}$`));
    await expect(graph.selected).toBeInViewport();
    expect(await timeline.rows.count()).toBeLessThan(FEW);
    expect(await graph.nodes.count()).toBeLessThan(FEW);

    await page.keyboard.press('Home');
    await expect(timeline.selected).toHaveAccessibleName(/: job/);
    await page.keyboard.press('e');
    await expect(timeline.rows).toHaveCount(1);
    await expect(graph.nodes).toHaveText([/5,199 steps/]);
    await page.keyboard.press('e');
    await page.keyboard.press('End');
    await page.getByRole('tab', { name: 'Conversation' }).click();
    await expect(page.getByRole('article').first()).toBeVisible();
    expect(await page.getByRole('article').count()).toBeLessThan(FEW);
  });

  await test.step('the list', async () => {
    await expect(app.traces.first()).toHaveAttribute('aria-setsize', String(TRACES));
    await page.locator('.sidebar-list').evaluate((list) => list.scrollTo(0, list.scrollHeight));
    await expect(app.traces.last()).toContainText('result');
    expect(await app.traces.count()).toBeLessThan(FEW);
    await app.traces.last().getByText('result').click();
  });

  await test.step('the result', async () => {
    const inspector = page.locator('.inspector');
    await inspector.getByRole('button', { name: 'Show all 1,250,013 characters' }).click();
    await expect(inspector).toContainText('Page 1 of 13');
    await inspector.getByLabel('Find in all pages').fill('the-last-word');
    await page.keyboard.press('Enter');
    await expect(inspector.locator('.whole-text mark')).toHaveText('the-last-word');
    await expect(inspector).toContainText('Page 13 of 13');
  });
});
