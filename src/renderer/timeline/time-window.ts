import { clamp } from '../playback/numbers.ts';
import type { Span } from './lulls.ts';
import type { TimeScale } from './time-scale.ts';

const INSET_PX = 12;
const NARROWEST_MS = 1;
const FIT_MARGIN = 0.08;

/** The times in view, or null for all of them. Being times, they stay put as a run grows. */
export type Zoom = Span | null;

/** The part of a time scale that is on screen. Its moves each give the zoom that would follow. */
export interface TimeWindow {
  scale: TimeScale;
  widthPx: number;
  /** Outside collapsed lulls. */
  pxPerMs: number;
  xAt(atMs: number): number;
  timeAt(xPx: number): number;
  zoomed(factor: number, aroundPx: number): Zoom;
  panned(byPx: number): Zoom;
  fitted(span: Span): Zoom;
  centred(span: Span): Zoom;
}

export function timeWindow(scale: TimeScale, zoom: Zoom, widthPx: number): TimeWindow {
  const innerPx = Math.max(1, widthPx - 2 * INSET_PX);
  const narrowest = Math.min(1, NARROWEST_MS / scale.lengthMs);
  const left = zoom ? scale.fractionAt(zoom.fromMs) : 0;
  const width = zoom ? Math.max(narrowest, scale.fractionAt(zoom.toMs) - left) : 1;
  const fractionAt = (xPx: number) => left + ((xPx - INSET_PX) / innerPx) * width;

  function zoomOf(newLeft: number, newWidth: number): Zoom {
    if (newWidth > 0.999) return null;
    const from = clamp(newLeft, 0, 1 - newWidth);
    return { fromMs: scale.timeAt(from), toMs: scale.timeAt(from + newWidth) };
  }

  function around({ fromMs, toMs }: Span, newWidth: number): Zoom {
    return zoomOf((scale.fractionAt(fromMs) + scale.fractionAt(toMs) - newWidth) / 2, newWidth);
  }

  return {
    scale,
    widthPx,
    pxPerMs: innerPx / (width * scale.lengthMs),
    xAt: (atMs) => INSET_PX + ((scale.fractionAt(atMs) - left) / width) * innerPx,
    timeAt: (xPx) => scale.timeAt(fractionAt(xPx)),
    zoomed(factor, aroundPx) {
      const newWidth = Math.max(narrowest, width / factor);
      const anchor = fractionAt(aroundPx);
      return zoomOf(anchor - ((anchor - left) / width) * newWidth, newWidth);
    },
    panned: (byPx) => zoomOf(left + (byPx / innerPx) * width, width),
    fitted(span) {
      const spanWidth = scale.fractionAt(span.toMs) - scale.fractionAt(span.fromMs);
      return around(span, Math.max(narrowest, spanWidth * (1 + 2 * FIT_MARGIN)));
    },
    centred: (span) => around(span, width),
  };
}
