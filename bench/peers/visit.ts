import type { Browser, Page } from '@playwright/test';
import { waitAtMost } from '../../src/main/children/wait.ts';
import { toolRunOf } from '../agent-spans.ts';
import { freshPage } from '../browser.ts';
import type { Screens } from '../subjects/subject.ts';
import { timed } from '../timing.ts';
import type { Shape } from '../workloads.ts';
import { awaitElement, awaitResult, findToolRow, type StepQuery, type Target } from './in-page.ts';

const RESULT_START = 24;
const NAVIGATION = { waitUntil: 'commit', timeout: 0 } as const;

/** With `isComplete` false, the work was still going on after `ms`, or the page crashed then. */
export interface Attempt {
  ms: number;
  isComplete: boolean;
  hasCrashed?: boolean;
}

async function attempt(limitMs: number, work: () => Promise<unknown>): Promise<Attempt> {
  let [isComplete, hasCrashed] = [false, false];
  const [, ms] = await timed(() => {
    const working = work().then(
      () => (isComplete = true),
      (error: unknown) => {
        if (!/crashed/.test(String(error))) throw error;
        hasCrashed = true;
      },
    );
    return waitAtMost(limitMs, working);
  });
  return { ms, isComplete, hasCrashed };
}

function resultsOf(workload: Shape): StepQuery['results'] {
  const results: StepQuery['results'] = {};
  for (const span of workload.generate()) {
    const [name, result] = toolRunOf(span) ?? [];
    if (name && result) (results[name] ??= []).push(result.slice(0, RESULT_START).trim());
  }
  return results;
}

/** One user's tab. Every program's page gets the same steps. */
export class Visit {
  readonly #page: Page;
  readonly #limitMs: number;
  /** No step is clicked twice, or a cache would answer. */
  readonly #clicked: string[] = [];
  #query: StepQuery | undefined;

  private constructor(page: Page, limitMs: number) {
    [this.#page, this.#limitMs] = [page, limitMs];
  }

  static async begin(browser: Browser, limitMs: number): Promise<Visit> {
    return new Visit(await freshPage(browser), limitMs);
  }

  async openHome({ homeUrl, homeControl, blockedUrls }: Screens): Promise<void> {
    if (blockedUrls) {
      const session = await this.#page.context().newCDPSession(this.#page);
      await session.send('Network.enable', { maxTotalBufferSize: 0 });
      await session.send('Network.setBlockedURLs', { urls: blockedUrls });
    }
    const { isComplete } = await attempt(this.#limitMs, async () => {
      await this.#page.goto(homeUrl, NAVIGATION);
      await this.#page.evaluate(awaitElement, homeControl);
    });
    if (!isComplete) throw new Error(`${homeUrl} never showed ${homeControl}.`);
  }

  /** Ends the page's own requests, and keeps the browser's cache. */
  async leave(): Promise<void> {
    await this.#page.waitForLoadState('load');
    await this.#page.goto('about:blank');
  }

  /** Until the step list is drawn and a click on a tool step has shown its result. */
  async openTrace(screens: Screens, workload: Shape): Promise<Attempt> {
    const { stepNames, details } = screens;
    const query = (this.#query = { stepNames, details, results: resultsOf(workload) });
    const url = await screens.traceUrl();
    return attempt(this.#limitMs, async () => {
      await this.#page.goto(url, NAVIGATION);
      await this.#clickStep(query);
    });
  }

  /** From a click on another tool step until its result is drawn. Null if it never is. */
  async clickStep(): Promise<number | null> {
    const query = this.#query;
    if (!query) throw new Error('No trace is open.');
    let clickMs: number | null = null;
    await attempt(this.#limitMs, async () => (clickMs = await this.#clickStep(query)));
    return clickMs;
  }

  /** Clicks again if the list moves under the pointer, as it can while a trace opens. */
  async #clickStep(query: StepQuery): Promise<number> {
    const page = this.#page;
    for (;;) {
      const search: [StepQuery, string[]] = [query, this.#clicked];
      const target = await page.evaluate(findToolRow, search);
      const results = { [target.name]: query.results[target.name] ?? [] };
      const wanted: [StepQuery, Target] = [{ ...query, results }, target];
      const [[isAnswered], ms] = await timed(() =>
        Promise.all([page.evaluate(awaitResult, wanted), page.mouse.click(target.x, target.y)]),
      );
      if (!isAnswered) continue;
      this.#clicked.push(target.name);
      return ms;
    }
  }
}
