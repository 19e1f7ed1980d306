import type { Page } from '@playwright/test';
import type { Row } from '../section.ts';
import { timed } from '../timing.ts';

const LIMIT_MS = 120_000;
const SAMPLE_MS = 2000;

/**
 * Gives the page's clock in the first frame in which an expression holds. Playwright's own wait
 * evaluates its text inside the page, whose security policy forbids that.
 */
export function reaches(page: Page, expression: string): Promise<number> {
  const failure = JSON.stringify(`The page never reached ${expression}`);
  return page.evaluate(`new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error(${failure})), ${LIMIT_MS});
    const look = () => (${expression}) ? resolve(performance.now()) : requestAnimationFrame(look);
    look();
  })`);
}

export const element = (selector: string) => `document.querySelector(${JSON.stringify(selector)})`;

export const hasText = (selector: string, text: string) =>
  `${element(selector)}?.textContent.includes(${JSON.stringify(text)})`;

/** From the start of the navigation, by the page's own clock. */
export async function timeToOpen(page: Page, url: string, expression: string): Promise<number> {
  await page.goto(url, { waitUntil: 'commit' });
  return reaches(page, expression);
}

export async function timeTo(page: Page, act: () => Promise<unknown>, expression: string) {
  const [, ms] = await timed(async () => {
    await act();
    await reaches(page, expression);
  });
  return ms;
}

/** Frames a second while a statement runs in each of them. It can read the count as `frame`. */
export function frameRate(page: Page, statement: string): Promise<number> {
  return page.evaluate(`new Promise((resolve) => requestAnimationFrame((startMs) => {
    let frame = 0;
    requestAnimationFrame(function onFrame(nowMs) {
      frame++;
      if (nowMs - startMs >= ${SAMPLE_MS}) return resolve((1000 * frame) / (nowMs - startMs));
      ${statement};
      requestAnimationFrame(onFrame);
    });
  }))`);
}

/** A statement that turns the wheel over the middle of an element. `fields` is script. */
export const wheel = (selector: string, fields: string) => `{
  const target = ${element(selector)};
  const { x, y, width, height } = target.getBoundingClientRect();
  const place = { clientX: x + width / 2, clientY: y + height / 2, view: window };
  target.dispatchEvent(new WheelEvent('wheel', { bubbles: true, cancelable: true, ...place, ${fields} }));
}`;

/** What the page's script holds after a collection, typed arrays included. */
export async function heapBytes(page: Page): Promise<number> {
  const session = await page.context().newCDPSession(page);
  await session.send('HeapProfiler.collectGarbage');
  const { usedSize, backingStorageSize } = await session.send('Runtime.getHeapUsage');
  await session.detach();
  return usedSize + backingStorageSize;
}

/** Each figure of the large case, with the same of the small one in the same run beside it. */
export function beside(
  label: string,
  large: readonly Row[],
  name: string,
  small: readonly Row[],
): Row[] {
  return large.map((row, index) => ({
    ...row,
    measure: `${label}: ${row.measure}`,
    peers: [{ name, value: small[index]!.value }],
  }));
}
