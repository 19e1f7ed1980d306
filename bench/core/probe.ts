import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { callCore } from '../../src/main/server/call-core.ts';
import type { Row } from '../section.ts';
import type { Served } from '../serve.ts';
import { quantile, timed } from '../timing.ts';

const PAUSE_MS = 25;
const ANSWER_MS = 100;
const MEMORY_BYTES = 500e6;

/** The most that the process has ever held, which only Linux tells. */
function peakMemory(name: string, pid: number): Row[] {
  if (process.platform !== 'linux') return [];
  const [, kilobytes] = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8')) ?? [];
  const value = 1024 * Number(kilobytes);
  return [{ measure: `${name}: peak memory`, value, unit: 'bytes', atMost: MEMORY_BYTES }];
}

function spread(measure: string, times: readonly number[]): Row[] {
  return [
    { measure: `${measure}, median`, value: quantile(times, 0.5), unit: 'ms' },
    {
      measure: `${measure}, 95th percentile`,
      value: quantile(times, 0.95),
      unit: 'ms',
      atMost: ANSWER_MS,
    },
    { measure: `${measure}, slowest`, value: quantile(times, 1), unit: 'ms' },
  ];
}

/** Uses the app as its page does while `work` goes on. One client reads, and another writes. */
export async function probeDuring(
  name: string,
  core: Served,
  work: () => Promise<void>,
): Promise<Row[]> {
  const [sample] = await callCore(core, 'traces.addSamples', {});
  if (!sample) throw new Error('There are no samples.');
  const { id } = sample;
  let isOver = false;

  async function repeat(calls: (() => Promise<unknown>)[]): Promise<number[]> {
    const times: number[] = [];
    do {
      for (const call of calls) {
        times.push((await timed(call))[1]);
        await sleep(PAUSE_MS);
      }
    } while (!isOver);
    return times;
  }

  const [[, workMs], reads, writes] = await Promise.all([
    timed(work).finally(() => (isOver = true)),
    repeat([
      () => callCore(core, 'traces.list', {}),
      () => callCore(core, 'traces.steps', { id }),
      () => callCore(core, 'traces.events', { id, types: ['model.context'], limit: 1 }),
    ]),
    repeat([() => callCore(core, 'traces.rename', { id, title: `At ${performance.now()}` })]),
  ]);
  return [
    { measure: `${name}: until all is stored`, value: workMs, unit: 'ms' },
    ...spread(`${name}: a read`, reads),
    ...spread(`${name}: a write`, writes),
    ...peakMemory(name, core.pid),
  ];
}
