import { useEffect, useMemo, useState } from 'react';
import { isOpen } from '../../shared/trace/step.ts';
import { isLive } from '../../shared/trace/summary.ts';
import { useTraceEvents } from '../data/trace-queries.ts';
import type { Moment } from '../playback/moments.ts';
import type { PaneProps } from '../state/pane.ts';
import { lullsOf } from './lulls.ts';
import { timeScale, type TimeScale } from './time-scale.ts';

const RUNNING_TICK_MS = 40;
const PAUSED_TICK_MS = 250;
/** Each tick lays out every lull again, so a very long trace ticks less often. */
const STEPS_PER_TICK_MS = 100;

/** The trace's time scale, which reaches to the present while it runs. */
export function useTimeScale({ trace, steps }: PaneProps, moments: readonly Moment[]): TimeScale {
  const live = isLive(trace);
  const leastMs = trace.status === 'paused' ? PAUSED_TICK_MS : RUNNING_TICK_MS;
  const tickMs = leastMs * (1 + Math.floor(steps.length / STEPS_PER_TICK_MS / leastMs));
  const [nowMs, setNowMs] = useState(Date.now);
  useEffect(() => {
    if (!live) return undefined;
    const timer = setInterval(() => setNowMs(Date.now()), tickMs);
    return () => clearInterval(timer);
  }, [live, tickMs]);

  const { data: runs } = useTraceEvents(trace, ['run.started']);
  // Most traces have no restart, and their lulls need not be found again when the runs arrive.
  const restartsMs = useMemo(() => {
    const restarts = runs?.filter(({ cause }) => cause === 'resume' || cause === 'fork');
    return restarts?.length ? restarts.flatMap(({ at }) => at ?? []) : undefined;
  }, [runs]);
  const lulls = useMemo(() => lullsOf(steps, restartsMs), [steps, restartsMs]);
  // Until a new run's first step arrives, the time since the last run is not yet known as a lull.
  const growing = useMemo(() => live && steps.some(isOpen), [live, steps]);
  const fromMs = moments[0]?.atMs ?? 0;
  const lastMs = moments.at(-1)?.atMs ?? 0;
  const toMs = growing && moments.length > 0 ? Math.max(lastMs, nowMs) : lastMs;
  return useMemo(() => timeScale({ fromMs, toMs }, lulls), [fromMs, toMs, lulls]);
}
