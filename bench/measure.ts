import { mkdtempSync, readdirSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { usageOf } from './process-usage.ts';
import type { Running, Subject } from './subjects/subject.ts';
import { timed } from './timing.ts';
import type { Workload } from './workloads.ts';

const IDLE_MS = 1000;
const POLL_MS = 50;
const PATIENCE_MS = 600_000;
const SEARCHES = 9;

/** Null where a measure does not apply, or this system cannot take it. */
export interface Figures {
  startMs: number | null;
  idleBytes: number | null;
  queryableMs: number;
  cpuMs: number | null;
  loadedBytes: number | null;
  searchMs: number | null;
  diskBytes: number;
}

async function load(running: Running, workload: Workload): Promise<void> {
  for (const body of workload.requests) await running.send(body);
  const givesUpAt = performance.now() + PATIENCE_MS;
  while (!(await running.hasAll(workload))) {
    if (performance.now() > givesUpAt) throw new Error(`Spans of ${workload.name} are missing.`);
    await sleep(POLL_MS);
  }
}

async function medianSearchMs(running: Running, { search }: Workload): Promise<number | null> {
  if (!search) return null;
  const times: number[] = [];
  while (times.length < SEARCHES) {
    const [found, ms] = await timed(() => running.search(search.word));
    if (found !== search.traces) {
      throw new Error(`A search found ${found} traces, where ${search.traces} have the word.`);
    }
    times.push(ms);
  }
  return times.toSorted((a, b) => a - b)[Math.floor(SEARCHES / 2)] ?? null;
}

function bytesIn(folder: string): number {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .reduce((sum, { parentPath, name }) => sum + statSync(join(parentPath, name)).size, 0);
}

async function whileRunning(subject: Subject, workload: Workload, folder: string) {
  const [running, startMs] = await timed(() => subject.start(folder));
  const ofServer = (figure: number | undefined) => (subject.isServer ? (figure ?? null) : null);
  try {
    if (subject.isServer) await sleep(IDLE_MS);
    const idle = usageOf(running.pid);
    const [, queryableMs] = await timed(() => load(running, workload));
    const loaded = usageOf(running.pid);
    return {
      startMs: ofServer(startMs),
      idleBytes: ofServer(idle?.residentBytes),
      queryableMs,
      cpuMs: idle && loaded && loaded.cpuMs - idle.cpuMs,
      loadedBytes: ofServer(loaded?.residentBytes),
      searchMs: await medianSearchMs(running, workload),
    };
  } finally {
    await running.stop();
  }
}

/** Starts the subject on an empty folder, and sends it the workload from one client. */
export async function measure(subject: Subject, workload: Workload): Promise<Figures> {
  const folder = mkdtempSync(join(tmpdir(), 'loopscope-bench-'));
  try {
    return { ...(await whileRunning(subject, workload, folder)), diskBytes: bytesIn(folder) };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
