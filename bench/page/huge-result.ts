import type { Browser } from '@playwright/test';
import { freshPage, launchBrowser } from '../browser.ts';
import { formatFigure } from '../report.ts';
import { scaled, type Row, type Section } from '../section.ts';
import { serve, traceUrl } from '../serve.ts';
import { seededProse } from '../words.ts';
import { beside, element, hasText, heapBytes, timeTo, timeToOpen } from './drive.ts';
import { callTrace, seed } from './seed.ts';

const LENGTHS = { large: 20e6, small: 2e6 };
const LINE_LENGTH = 80;
const LAST_WORD = 'quartermaster';

function linesOf(length: number): string[] {
  const prose = seededProse(6);
  return [...Array.from({ length: length / LINE_LENGTH }, () => prose(LINE_LENGTH - 1)), LAST_WORD];
}

const SHAPES = {
  'one line': (length: number) => linesOf(length).join(' '),
  'many lines': (length: number) => linesOf(length).join('\n'),
  JSON: (length: number) => JSON.stringify(linesOf(length * 0.8).map((text, id) => ({ id, text }))),
};

async function measureResult(browser: Browser, url: string): Promise<Row[]> {
  await using page = await freshPage(browser);
  const openMs = await timeToOpen(page, url, element('.inspector .text-block .text-button'));
  const showAll = () => page.getByRole('button', { name: /^Show all/ }).click();
  const wholeMs = await timeTo(page, showAll, element('.whole-text .view-line'));
  const find = page.getByLabel('Find in all pages');
  await find.fill(LAST_WORD);
  const findMs = await timeTo(
    page,
    () => find.press('Enter'),
    hasText('.whole-text mark', LAST_WORD),
  );
  return [
    { measure: 'open', value: openMs, unit: 'ms', atMost: 2000 },
    { measure: 'show all of it', value: wholeMs, unit: 'ms', atMost: 2000 },
    { measure: 'find its last word', value: findMs, unit: 'ms' },
    { measure: 'page heap', value: await heapBytes(page), unit: 'bytes', atMost: 500e6 },
  ];
}

export const hugeResult: Section = {
  name: 'huge-result',
  title: 'A huge tool result in the page',
  async run({ scale }, folder) {
    const large = Math.max(LENGTHS.small, scaled(LENGTHS.large, scale));
    const shapes = Object.entries(SHAPES);
    seed(
      folder,
      shapes.flatMap(([, make], index) => [
        callTrace(`large-${index}`, make(large)),
        callTrace(`small-${index}`, make(LENGTHS.small)),
      ]),
    );
    await using core = await serve(folder);
    await using browser = await launchBrowser();
    const rows: Row[] = [];
    for (const [index, [name]] of shapes.entries()) {
      const ofSmall = await measureResult(browser, traceUrl(core, `small-${index}`));
      const ofLarge = await measureResult(browser, traceUrl(core, `large-${index}`));
      const label = `${formatFigure(large, 'bytes')}, ${name}`;
      rows.push(...beside(label, ofLarge, formatFigure(LENGTHS.small, 'bytes'), ofSmall));
    }
    return rows;
  },
};
