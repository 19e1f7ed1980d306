import type { Browser, Page } from '@playwright/test';
import { plural } from '../../src/shared/text.ts';
import { freshPage, launchBrowser } from '../browser.ts';
import { scaled, type Row, type Section } from '../section.ts';
import { serve, traceUrl, type Served } from '../serve.ts';
import { median } from '../timing.ts';
import {
  beside,
  element,
  frameRate,
  heapBytes,
  reaches,
  timeTo,
  timeToOpen,
  wheel,
} from './drive.ts';
import { chainTrace, flatTrace, seed } from './seed.ts';

const TURNS = { large: 25_000, small: 25 };
const STEPS_PER_TURN = 4;
const OPENS = 5;
const SHAPES = { Flat: flatTrace, Chain: chainTrace };
/** The jump to the start is not part of playback. */
const SETTLE_MS = 500;
const CANVAS = '.timeline-scroller canvas';
const GRAPH = '.react-flow__pane';
const SCROLLER = element('.timeline-scroller');

const USABLE = ['.step-node', '.step-row', '.inspector-panel'].map(element).join(' && ');

/** In for 20 frames and out for 20, so that the view never rests at a limit. */
const toAndFro = (deltaY: number) =>
  `ctrlKey: true, deltaY: frame % 40 < 20 ? ${-deltaY} : ${deltaY}`;

const MOVES = {
  'timeline zoom': wheel(CANVAS, `ctrlKey: true, deltaY: frame % 30 < 20 ? -12 : 12`),
  'timeline pan': `${wheel(CANVAS, 'deltaX: frame % 40 < 20 ? 20 : -20')} ${SCROLLER}.scrollBy(0, -15)`,
  'graph pan': wheel(GRAPH, 'deltaY: -20'),
  'graph zoom': wheel(GRAPH, toAndFro(-20)),
};

const VIEWS = {
  Conversation: '.transcript .entry',
  Findings: '.findings-pane, .tab-panel .empty-state:not(.loading)',
  Tokens: '.tokens, .tab-panel .empty-state:not(.loading)',
};

/** The rows that the timeline lists, by the place of the one that is drawn at its very end. */
async function stepsListed(page: Page): Promise<number> {
  await page.evaluate(`${SCROLLER}.scrollTo(0, ${SCROLLER}.scrollHeight)`);
  const last = element('.step-row:last-child');
  await reaches(
    page,
    `${last}.offsetTop + ${last}.offsetHeight === ${last}.parentNode.offsetHeight`,
  );
  return page.evaluate(`${last}.offsetTop / ${last}.offsetHeight + 1`);
}

async function measureTrace(browser: Browser, core: Served, id: string, steps: number) {
  const openMs: number[] = [];
  while (openMs.length < OPENS - 1) {
    await using earlier = await freshPage(browser);
    openMs.push(await timeToOpen(earlier, traceUrl(core, id), USABLE));
  }
  await using page = await freshPage(browser);
  const rows: Row[] = [];
  openMs.push(await timeToOpen(page, traceUrl(core, id), USABLE));
  rows.push({ measure: 'open', value: median(openMs), unit: 'ms', atMost: 2000 });
  rows.push({
    measure: 'steps listed',
    value: await stepsListed(page),
    unit: 'count',
    atLeast: steps,
  });
  rows.push({ measure: 'page heap', value: await heapBytes(page), unit: 'bytes', atMost: 500e6 });
  const smooth = { unit: 'fps', atLeast: 50 } as const;
  for (const [measure, move] of Object.entries(MOVES)) {
    rows.push({ measure, value: await frameRate(page, move), ...smooth });
  }
  for (const key of ['0', 'Home']) await page.keyboard.press(key);
  await page.waitForTimeout(SETTLE_MS);
  await page.keyboard.press('Space');
  rows.push({ measure: 'playback', value: await frameRate(page, ''), ...smooth });
  await page.keyboard.press('End');
  const merge = () => page.getByText('By name', { exact: true }).click();
  rows.push({
    measure: 'show the graph by name',
    value: await timeTo(page, merge, element('.shape-terminal')),
    unit: 'ms',
  });
  for (const [name, selector] of Object.entries(VIEWS)) {
    const show = () => page.locator('[role=tab]', { hasText: name }).click();
    rows.push({
      measure: `show ${name}`,
      value: await timeTo(page, show, element(selector)),
      unit: 'ms',
    });
  }
  return rows;
}

export const hugeTrace: Section = {
  name: 'huge-trace',
  title: 'A huge trace in the page',
  async run({ scale }, folder) {
    const [large, small] = [
      scaled(TURNS.large, scale) * STEPS_PER_TURN,
      TURNS.small * STEPS_PER_TURN,
    ];
    const shapes = Object.entries(SHAPES);
    seed(
      folder,
      shapes.flatMap(([name, make]) => [make(name, large), make(`small-${name}`, small)]),
    );
    await using core = await serve(folder);
    await using browser = await launchBrowser();
    const rows: Row[] = [];
    for (const [name] of shapes) {
      const ofSmall = await measureTrace(browser, core, `small-${name}`, small);
      const ofLarge = await measureTrace(browser, core, name, large);
      const label = `${name}, ${plural(large, 'step')}`;
      rows.push(...beside(label, ofLarge, plural(small, 'step'), ofSmall));
    }
    return rows;
  },
};
