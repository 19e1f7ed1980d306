import { countLeading } from '../playback/numbers.ts';
import type { TimeWindow } from './time-window.ts';

const TICK_SPACING_PX = 56;
const [SECOND, MINUTE, HOUR] = [1000, 60_000, 3_600_000];
const INTERVALS_MS = [
  ...[0.1, 1, 10, 100, SECOND].flatMap((unit) => [unit, 2 * unit, 5 * unit]),
  ...[10, 15, 30].map((count) => count * SECOND),
  ...[1, 2, 5, 10, 15, 30].map((count) => count * MINUTE),
];

export interface Tick {
  xPx: number;
  label: string;
}

/** With as many decimals as tell neighbouring ticks apart. */
export function tickLabel(elapsedMs: number, intervalMs: number): string {
  if (elapsedMs === 0) return '0';
  if (elapsedMs < SECOND && intervalMs < 100) return `${Number(elapsedMs.toFixed(1))} ms`;
  const decimals = Math.max(0, Math.ceil(-Math.log10(intervalMs / SECOND) - 1e-9));
  const seconds = ((elapsedMs % MINUTE) / SECOND).toFixed(decimals);
  if (elapsedMs < MINUTE) return `${seconds} s`;
  const minutes = String(Math.floor((elapsedMs % HOUR) / MINUTE));
  const hours = Math.floor(elapsedMs / HOUR);
  const start = hours > 0 ? `${hours}:${minutes.padStart(2, '0')}` : minutes;
  return `${start}:${Number(seconds) < 10 ? '0' : ''}${seconds}`;
}

/** Ticks at round elapsed times, outside the collapsed lulls. */
export function ticksOf(view: TimeWindow): Tick[] {
  const leastMs = TICK_SPACING_PX / view.pxPerMs;
  const intervalMs = INTERVALS_MS.find((ms) => ms >= leastMs) ?? Math.ceil(leastMs / HOUR) * HOUR;
  const [leftMs, rightMs] = [view.timeAt(0), view.timeAt(view.widthPx)];
  const ticks: Tick[] = [];
  const { stretches } = view.scale;
  for (
    let index = countLeading(stretches, ({ toMs }) => toMs < leftMs);
    index < stretches.length;
    index++
  ) {
    const { fromMs, toMs, elapsedMs, collapsed } = stretches[index]!;
    if (fromMs > rightMs) break;
    if (collapsed) continue;
    const zeroMs = fromMs - elapsedMs;
    const first = Math.ceil((Math.max(fromMs, leftMs) - zeroMs) / intervalMs);
    const last = Math.floor((Math.min(toMs, rightMs) - zeroMs) / intervalMs);
    for (let count = first; count <= last; count++) {
      const tickMs = count * intervalMs;
      const tick = { xPx: view.xAt(zeroMs + tickMs), label: tickLabel(tickMs, intervalMs) };
      // The two sides of a lull can be close together, or the same elapsed time.
      const previous = ticks.at(-1);
      const isCrowded = previous && tick.xPx - previous.xPx < TICK_SPACING_PX - 1;
      if (!isCrowded && tick.label !== previous?.label) ticks.push(tick);
    }
    // Thousands of stretches can lie between two ticks.
    const nextMs = (last + 1) * intervalMs;
    index = Math.max(index, countLeading(stretches, (each) => each.elapsedMs < nextMs) - 2);
  }
  return ticks;
}
