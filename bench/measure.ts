import { mkdtempSync, readdirSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { usageOf } from './process-usage.ts';
import type { Running, Subject } from './subjects/subject.ts';
import { median, timed, until, wantsMore } from './timing.ts';
import type { Workload } from './workloads.ts';

const PATIENCE_MS = 600_000;
const SEARCHES = 9;

/** Null where a measure does not apply, or this system cannot take it. */
export interface Figures {
  queryableMs: number;
  cpuMs: number | null;
  peakBytes: number | null;
  searchMs: number | null;
  diskBytes: number;
}

/** Sends from one client, and says whether queries showed all of it within the limit. */
export async function load(running: Running, workload: Workload, limitMs: number) {
  const before = usageOf(running.pid);
  const givesUpAt = performance.now() + limitMs;
  const [isComplete, queryableMs] = await timed(async () => {
    for (const body of workload.requests) {
      if (performance.now() > givesUpAt) return false;
      await running.send(body);
    }
    return until(() => running.hasAll(workload), givesUpAt - performance.now());
  });
  const after = usageOf(running.pid);
  const cpuMs = before && after && after.cpuMs - before.cpuMs;
  // A subject inside the benchmark shares its memory.
  const peakBytes = running.pid === process.pid ? null : (after?.peakBytes ?? null);
  return { isComplete, queryableMs, cpuMs, peakBytes };
}

export async function medianSearchMs(running: Running, { search }: Workload) {
  if (!search) return null;
  const times: number[] = [];
  while (wantsMore(times, SEARCHES)) {
    const [found, ms] = await timed(() => running.search(search.word));
    if (found !== search.traces) {
      throw new Error(`A search found ${found} traces, where ${search.traces} have the word.`);
    }
    times.push(ms);
  }
  return median(times);
}

export function bytesIn(folder: string): number {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .reduce((sum, { parentPath, name }) => sum + statSync(join(parentPath, name)).size, 0);
}

async function whileRunning(running: Running, workload: Workload, limitMs: number) {
  try {
    const { isComplete, ...figures } = await load(running, workload, limitMs);
    if (!isComplete) throw new Error(`Queries do not show all of ${workload.name}.`);
    return { ...figures, searchMs: await medianSearchMs(running, workload) };
  } finally {
    await running.stop();
  }
}

/** Starts the subject on an empty folder, and sends it the workload. */
export async function measure(
  subject: Subject,
  workload: Workload,
  limitMs = PATIENCE_MS,
): Promise<Figures> {
  const folder = mkdtempSync(join(tmpdir(), 'loopscope-bench-'));
  try {
    const figures = await whileRunning(await subject.start(folder), workload, limitMs);
    return { ...figures, diskBytes: bytesIn(folder) };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
