import { clamp, countLeading } from '../playback/numbers.ts';
import type { Lull, Span } from './lulls.ts';

/** A collapsed lull is drawn as this share of the working time, and all of them as the second. */
const LULL_SHARE = 0.12;
const ALL_LULLS_SHARE = 0.4;
const SHORTEST_COLLAPSED_WAIT_MS = 500;
const LONGEST_LULL_PLAYBACK_MS = 200;

/** A piece of the axis along which time runs evenly. */
export interface Stretch extends Span {
  collapsed: Lull['reason'] | null;
  fromFraction: number;
  toFraction: number;
  /** The time that the runs had taken when it began. */
  elapsedMs: number;
}

/** Lays a trace's time along an axis from 0 to 1, on which long lulls are short. */
export interface TimeScale {
  startMs: number;
  endMs: number;
  /** The time that the whole axis would hold if none of it were collapsed. */
  lengthMs: number;
  stretches: readonly Stretch[];
  fractionAt(atMs: number): number;
  timeAt(fraction: number): number;
  /** Time since the start, without the gaps between runs. */
  elapsedAt(atMs: number): number;
  /** Where playback stands after `byMs`. It passes through a collapsed lull in a blink. */
  advance(atMs: number, byMs: number): number;
}

const lengthOf = ({ fromMs, toMs }: Span) => toMs - fromMs;
const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

function cut(whole: Span, allLulls: readonly Lull[]): { stretches: Stretch[]; lengthMs: number } {
  const lulls = allLulls
    .map((lull) => (lull.toMs > whole.toMs ? { ...lull, toMs: whole.toMs } : lull))
    .filter((lull) => lengthOf(lull) > 0);
  const workMs = Math.max(1, lengthOf(whole) - sum(lulls.map(lengthOf)));
  const lullMs = workMs * Math.min(LULL_SHARE, ALL_LULLS_SHARE / lulls.length);
  const longestKeptMs = Math.max(2 * lullMs, SHORTEST_COLLAPSED_WAIT_MS);

  const pieces: (Span & Pick<Stretch, 'collapsed'>)[] = [];
  let fromMs = whole.fromMs;
  for (const lull of lulls) {
    if (lull.reason === 'wait' && lengthOf(lull) <= longestKeptMs) continue;
    pieces.push(
      { fromMs, toMs: lull.fromMs, collapsed: null },
      { fromMs: lull.fromMs, toMs: lull.toMs, collapsed: lull.reason },
    );
    fromMs = lull.toMs;
  }
  pieces.push({ fromMs, toMs: whole.toMs, collapsed: null });

  const drawnMs = (piece: (typeof pieces)[number]) => (piece.collapsed ? lullMs : lengthOf(piece));
  const lengthMs = sum(pieces.map(drawnMs));
  let [offsetMs, elapsedMs] = [0, 0];
  const stretches = pieces
    .filter((piece) => lengthOf(piece) > 0)
    .map((piece) => {
      const stretch = {
        fromMs: piece.fromMs,
        toMs: piece.toMs,
        collapsed: piece.collapsed,
        elapsedMs,
        fromFraction: offsetMs / lengthMs,
        toFraction: (offsetMs + drawnMs(piece)) / lengthMs,
      };
      offsetMs += drawnMs(piece);
      if (piece.collapsed !== 'idle') elapsedMs += lengthOf(piece);
      return stretch;
    });
  return { stretches, lengthMs };
}

export function timeScale(whole: Span, lulls: readonly Lull[]): TimeScale {
  const { stretches, lengthMs } = cut(whole, lulls);
  const indexAt = (atMs: number) =>
    Math.max(0, countLeading(stretches, ({ fromMs }) => fromMs <= atMs) - 1);
  const timeInto = (stretch: Span, atMs: number) =>
    clamp(atMs - stretch.fromMs, 0, lengthOf(stretch));
  const widthOf = (stretch: Stretch) => stretch.toFraction - stretch.fromFraction;

  return {
    startMs: whole.fromMs,
    endMs: whole.toMs,
    lengthMs,
    stretches,
    fractionAt(atMs) {
      const stretch = stretches[indexAt(atMs)];
      if (!stretch) return 0;
      const part = timeInto(stretch, atMs) / lengthOf(stretch);
      return stretch.fromFraction + part * widthOf(stretch);
    },
    timeAt(fraction) {
      const stretch = stretches[countLeading(stretches, (one) => one.toFraction <= fraction)];
      if (!stretch) return whole.toMs;
      const part = Math.max(0, fraction - stretch.fromFraction) / widthOf(stretch);
      return stretch.fromMs + part * lengthOf(stretch);
    },
    elapsedAt(atMs) {
      const stretch = stretches[indexAt(atMs)];
      if (!stretch) return 0;
      return stretch.elapsedMs + (stretch.collapsed === 'idle' ? 0 : timeInto(stretch, atMs));
    },
    advance(atMs, byMs) {
      let leftMs = byMs;
      for (let index = indexAt(atMs); index < stretches.length; index++) {
        const stretch = stretches[index]!;
        const blinkMs = Math.min(LONGEST_LULL_PLAYBACK_MS, widthOf(stretch) * lengthMs);
        const rate = stretch.collapsed ? lengthOf(stretch) / blinkMs : 1;
        const fromMs = Math.max(atMs, stretch.fromMs);
        const takesMs = (stretch.toMs - fromMs) / rate;
        if (leftMs < takesMs) return fromMs + leftMs * rate;
        leftMs -= takesMs;
      }
      return whole.toMs;
    },
  };
}
