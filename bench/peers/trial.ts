import { cpSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { say } from '../../bin/launcher/messages.js';
import { formatDuration } from '../../src/shared/text.ts';
import { launchBrowser } from '../browser.ts';
import { bytesIn, load, medianSearchMs } from '../measure.ts';
import { usageOf } from '../process-usage.ts';
import type { PeerFigure } from '../section.ts';
import type { App, Screens } from '../subjects/subject.ts';
import { median, timed, wantsMore } from '../timing.ts';
import type { Workload } from '../workloads.ts';
import { Visit } from './visit.ts';

const LOAD_LIMIT_MS = 300_000;
const PAGE_LIMIT_MS = 120_000;
const IDLE_MS = 2000;
const CLICKS = 5;

export type Figure = Omit<PeerFigure, 'name'>;

/** What one program did with one workload. */
export type Trial = Partial<
  Record<'start' | 'idle' | 'queryable' | 'cpu' | 'disk' | 'search' | 'open' | 'click', Figure>
>;

async function medianClick(visit: Visit): Promise<Figure> {
  const times: number[] = [];
  while (wantsMore(times, CLICKS)) {
    const ms = await visit.clickStep();
    if (ms === null) return { value: null, note: 'not answered', hasFailed: true };
    times.push(ms);
  }
  return { value: median(times) };
}

async function browse(visit: Visit, screens: Screens, workload: Workload): Promise<Trial> {
  const { ms, isComplete, hasCrashed } = await visit.openTrace(screens, workload);
  if (!isComplete) {
    // Many's traces are tiny. If one does not open, the fault is in how the page is driven.
    if (workload.traces > 1) throw new Error(`A trace of ${workload.name} did not open.`);
    return {
      open: { value: ms, isLowerBound: true, note: hasCrashed ? 'crashed' : undefined },
      click: { value: null, note: 'did not open' },
    };
  }
  const { mostSteps = Infinity } = screens;
  const note =
    workload.spans / workload.traces > mostSteps
      ? `shows ${mostSteps.toLocaleString('en-US')} steps`
      : undefined;
  const open = { value: ms, note };
  if (workload.name !== 'Wide') return { open };
  return { open, click: { note, ...(await medianClick(visit)) } };
}

async function whileRunning(app: App, workload: Workload, folder: string): Promise<Trial> {
  await using browser = await launchBrowser();
  const visit = await Visit.begin(browser, PAGE_LIMIT_MS);
  const [running, serverMs] = await timed(() => app.start(folder));
  try {
    const [, pageMs] = await timed(() => visit.openHome(running.screens));
    await visit.leave();
    await sleep(IDLE_MS);
    const idle = usageOf(running.pid)?.residentBytes ?? null;
    const start = `${formatDuration(serverMs)} and its page in ${formatDuration(pageMs)}`;
    say(`${app.name} started in ${start}. Sending ${workload.name}.`);
    const { isComplete, queryableMs, cpuMs } = await load(running, workload, LOAD_LIMIT_MS);
    const bound = isComplete ? {} : { isLowerBound: true, note: 'spans missing' };
    const trial: Trial = {
      start: { value: serverMs + pageMs },
      idle: { value: idle },
      queryable: { value: queryableMs, ...bound },
      cpu: { value: cpuMs, ...bound },
    };
    if (!isComplete) {
      const none = { value: null, note: bound.note };
      return { ...trial, search: none, open: none, click: none };
    }
    say(`${app.name} stored it in ${formatDuration(queryableMs)}. Opening a trace.`);
    const search = { value: await medianSearchMs(running, workload) };
    return { ...trial, search, ...(await browse(visit, running.screens, workload)) };
  } finally {
    await browser.close();
    await running.stop();
  }
}

/** A trial of each workload, after a first start that installs the program and makes its tables. */
export async function tryApp(app: App, workloads: Workload[], scratch: string): Promise<Trial[]> {
  const [empty, folder] = [join(scratch, 'empty'), join(scratch, 'data')];
  say(`Starting ${app.name} for the first time.`);
  mkdirSync(empty, { recursive: true });
  await (await app.start(empty)).stop();
  const trials: Trial[] = [];
  for (const workload of workloads) {
    cpSync(empty, folder, { recursive: true });
    const trial = await whileRunning(app, workload, folder);
    trials.push({ ...trial, disk: { ...trial.queryable, value: bytesIn(folder) } });
    rmSync(folder, { recursive: true });
  }
  return trials;
}
