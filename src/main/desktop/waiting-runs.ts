import { setTimeout as sleep } from 'node:timers/promises';
import { callCore } from '../server/call-core.ts';
import type { CoreAddress } from '../server/address.ts';
import { readCoreEvents } from './core-events.ts';

const BETWEEN_LOOKS_MS = 250;
const RECONNECT_MS = 1000;
/** A step that waits is among a run's latest events. */
const LATEST_EVENTS = 1000;

/** A call's approval, or a server's question. */
export interface Wait {
  trace: string;
  title: string;
  step: string;
  label: string;
}

async function waitOf(core: CoreAddress, id: string): Promise<Wait[]> {
  const trace = await callCore(core, 'traces.get', { id });
  if (trace?.status !== 'paused') return [];
  const afterSeq = Math.max(0, trace.lastSeq - LATEST_EVENTS);
  const steps = await callCore(core, 'traces.steps', { id, afterSeq });
  const step = steps.find(({ kind, status }) => kind === 'approval' && status === 'waiting');
  return step ? [{ trace: id, title: trace.title, step: step.id, label: step.label }] : [];
}

/** Another process's runs are left out, since they cannot be answered here. */
async function findWaits(core: CoreAddress): Promise<Wait[]> {
  const ids = await callCore(core, 'runs.active', {});
  return (await Promise.all(ids.map((id) => waitOf(core, id)))).flat();
}

/** Gives each run's first wait whenever a trace changes, across restarts of the core. */
export async function followWaits(
  core: CoreAddress,
  signal: AbortSignal,
  onWaits: (waits: Wait[]) => void,
): Promise<void> {
  let isStale = false;
  let isLooking = false;
  const look = async () => {
    isStale = true;
    if (isLooking) return;
    isLooking = true;
    while (isStale) {
      isStale = false;
      const waits = await findWaits(core).catch(() => []);
      if (!signal.aborted) onWaits(waits);
      await sleep(BETWEEN_LOOKS_MS);
    }
    isLooking = false;
  };
  while (!signal.aborted) {
    // The page tells the user when the core is lost.
    await readCoreEvents(core, { path: 'events', signal, onData: look }).catch(look);
    await sleep(RECONNECT_MS);
  }
}
