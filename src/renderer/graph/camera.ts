import type { Viewport } from '@xyflow/react';
import { clamp } from '../playback/numbers.ts';
import type { Size } from '../playback/use-size.ts';
import { GRAPH_WIDTH, type Rect } from './layout.ts';

export const MIN_ZOOM = 0.2;
export const MAX_ZOOM = 2;
const READABLE_ZOOM = 0.85;
const LARGEST_FIT_ZOOM = 1.35;
const MARGIN_PX = 12;
const CONTEXT_PX = 48;

type Range = [fromPx: number, toPx: number];

function fitZoom(pane: Size, graphHeight: number, leastZoom: number): number {
  const byWidth = (pane.width - 2 * MARGIN_PX) / GRAPH_WIDTH;
  const byHeight = (pane.height - 2 * MARGIN_PX) / graphHeight;
  return clamp(Math.min(byWidth, Math.max(byHeight, leastZoom)), MIN_ZOOM, LARGEST_FIT_ZOOM);
}

interface Framing {
  pane: Size;
  graphHeight: number;
  /** The view before, whose place is kept if the graph cannot be shown whole. */
  from: Viewport;
  /** `readable` stops shrinking where the text would get too small. */
  fit: 'readable' | 'whole';
  /** A graph that still grows hangs from the top, so that its nodes stay put. */
  growing: boolean;
}

export function frame({ pane, graphHeight, from, fit, growing }: Framing): Viewport {
  const zoom = fitZoom(pane, graphHeight, fit === 'readable' ? READABLE_ZOOM : MIN_ZOOM);
  const x = Math.round((pane.width - GRAPH_WIDTH * zoom) / 2);
  const sparePx = pane.height - graphHeight * zoom;
  if (sparePx >= MARGIN_PX) {
    return { x, y: Math.round(growing ? Math.min(sparePx / 2, 2 * MARGIN_PX) : sparePx / 2), zoom };
  }
  const middlePx = pane.height / 2;
  const keptY = middlePx - ((middlePx - from.y) / from.zoom) * zoom;
  return { x, y: Math.round(clamp(keptY, sparePx - MARGIN_PX, MARGIN_PX)), zoom };
}

/** Where to put one axis so that a stretch shows whole, with some of what lies around it. */
function slide(offsetPx: number, roomPx: number, [fromPx, toPx]: Range, graphPx: number): number {
  if (offsetPx + fromPx >= 0 && offsetPx + toPx <= roomPx) return offsetPx;
  const leastPx = MARGIN_PX + Math.min(CONTEXT_PX, fromPx) - fromPx;
  const mostPx = roomPx - toPx - MARGIN_PX - Math.min(CONTEXT_PX, graphPx - toPx);
  return Math.round(clamp(offsetPx, leastPx, mostPx));
}

/** Moves only if some of `rect` is hidden, and keeps the zoom. */
export function reveal(from: Viewport, pane: Size, rect: Rect, graphHeight: number): Viewport {
  const { zoom } = from;
  const range = (start: number, length: number): Range => [start * zoom, (start + length) * zoom];
  return {
    x: slide(from.x, pane.width, range(rect.x, rect.width), GRAPH_WIDTH * zoom),
    y: slide(from.y, pane.height, range(rect.y, rect.height), graphHeight * zoom),
    zoom,
  };
}

export function isInView({ x, y, zoom }: Viewport, pane: Size, rect: Rect): boolean {
  const [left, top] = [x + rect.x * zoom, y + rect.y * zoom];
  const across = left < pane.width && left + rect.width * zoom > 0;
  return across && top < pane.height && top + rect.height * zoom > 0;
}
