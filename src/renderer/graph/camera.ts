import type { Viewport } from '@xyflow/react';
import { clamp } from '../playback/numbers.ts';
import type { Size } from '../playback/use-size.ts';
import { GRAPH_WIDTH, type Rect } from './layout.ts';

export const MIN_ZOOM = 0.2;
export const MAX_ZOOM = 2;
const READABLE_ZOOM = 0.85;
const LARGEST_FIT_ZOOM = 1.35;
const MARGIN_PX = 12;
/** The zoom buttons stand at the right. */
const CONTROLS_PX = 30;

function fitZoom(pane: Size, graphHeight: number, leastZoom: number): number {
  const byWidth = (pane.width - 2 * MARGIN_PX - CONTROLS_PX) / GRAPH_WIDTH;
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
  const x = Math.round((pane.width - CONTROLS_PX - GRAPH_WIDTH * zoom) / 2);
  const sparePx = pane.height - graphHeight * zoom;
  if (sparePx >= MARGIN_PX) {
    return { x, y: Math.round(growing ? Math.min(sparePx / 2, 2 * MARGIN_PX) : sparePx / 2), zoom };
  }
  const middlePx = pane.height / 2;
  const keptY = middlePx - ((middlePx - from.y) / from.zoom) * zoom;
  return { x, y: Math.round(clamp(keptY, sparePx - MARGIN_PX, MARGIN_PX)), zoom };
}

/** The least move that shows all of `rect`, or its top left if it is too large. */
export function reveal({ x, y, zoom }: Viewport, pane: Size, rect: Rect): Viewport {
  const shift = (offset: number, start: number, length: number, room: number) => {
    const [least, most] = [-start * zoom, room - (start + length) * zoom];
    if (offset >= least && offset <= most) return offset;
    return Math.round(clamp(offset, least + MARGIN_PX, most - MARGIN_PX));
  };
  return {
    x: shift(x, rect.x, rect.width, pane.width),
    y: shift(y, rect.y, rect.height, pane.height),
    zoom,
  };
}

export function isInView({ x, y, zoom }: Viewport, pane: Size, rect: Rect): boolean {
  const [left, top] = [x + rect.x * zoom, y + rect.y * zoom];
  const across = left < pane.width && left + rect.width * zoom > 0;
  return across && top < pane.height && top + rect.height * zoom > 0;
}
