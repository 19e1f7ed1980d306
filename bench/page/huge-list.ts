import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Browser } from '@playwright/test';
import { plural } from '../../src/shared/text.ts';
import { freshPage, launchBrowser } from '../browser.ts';
import { scaled, type Row, type Section } from '../section.ts';
import { serve } from '../serve.ts';
import { beside, element, frameRate, heapBytes, reaches, timeTo, timeToOpen } from './drive.ts';
import { callTrace, seed } from './seed.ts';

const COUNTS = { large: 100_000, small: 1000 };
const FAILS_EVERY = 10;
const RARE_WORD = 'quartermaster';
const LIST = element('.sidebar-list');

const listOf = (count: number) => element(`.trace-item[aria-setsize="${count}"]`);

function seedList(home: string, count: number): void {
  mkdirSync(home);
  const resultOf = (number: number) => `common ${number === 0 ? RARE_WORD : number}`;
  seed(
    home,
    Array.from({ length: count }, (_, number) =>
      callTrace(`trace-${number}`, resultOf(number), number % FAILS_EVERY === 0),
    ),
  );
}

async function measureList(browser: Browser, home: string, count: number): Promise<Row[]> {
  await using core = await serve(home);
  await using page = await freshPage(browser);
  const rows: Row[] = [];
  const note = (measure: string, value: number) =>
    rows.push({ measure, value, unit: 'ms', atMost: 2000 });
  note('open', await timeToOpen(page, core.url, listOf(count)));
  const toEnd = () => page.evaluate(`${LIST}.scrollTo(0, ${LIST}.scrollHeight)`);
  note('go to the end', await timeTo(page, toEnd, element('.sidebar-row-title[title="trace-0"]')));
  rows.push({
    measure: 'scroll',
    value: await frameRate(page, `${LIST}.scrollBy(0, -40)`),
    unit: 'fps',
    atLeast: 50,
  });

  const filterBy = (label: string) => page.getByLabel('Filter by finding').selectOption({ label });
  const failed = listOf(Math.ceil(count / FAILS_EVERY));
  note('filter by finding', await timeTo(page, () => filterBy('With errors'), failed));
  await filterBy('All traces');
  await reaches(page, listOf(count));

  const search = (text: string) => () => page.getByLabel('Search traces').fill(text);
  note('search for a word of one trace', await timeTo(page, search(RARE_WORD), listOf(1)));
  note('search for a word of all', await timeTo(page, search('common'), listOf(count)));
  rows.push({ measure: 'page heap', value: await heapBytes(page), unit: 'bytes', atMost: 500e6 });
  return rows;
}

export const hugeList: Section = {
  name: 'huge-list',
  title: 'A huge list of traces in the page',
  async run({ scale }, folder) {
    const large = Math.max(COUNTS.small, scaled(COUNTS.large, scale));
    const [largeHome, smallHome] = [join(folder, 'large'), join(folder, 'small')];
    seedList(largeHome, large);
    seedList(smallHome, COUNTS.small);
    await using browser = await launchBrowser();
    const ofSmall = await measureList(browser, smallHome, COUNTS.small);
    const ofLarge = await measureList(browser, largeHome, large);
    return beside(plural(large, 'trace'), ofLarge, plural(COUNTS.small, 'trace'), ofSmall);
  },
};
