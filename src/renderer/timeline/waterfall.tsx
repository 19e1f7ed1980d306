import { useEffect, useEffectEvent, useLayoutEffect, useRef, useState } from 'react';
import type { MouseEvent, PointerEvent } from 'react';
import type { Step } from '../../shared/trace/step.ts';
import { clamp } from '../playback/numbers.ts';
import { rowOf, type Nested } from '../playback/step-tree.ts';
import { hoverStep, selectStep, useView } from '../state/view.ts';
import { BarTooltip } from './bar-tooltip.tsx';
import { AXIS_HEIGHT_PX, paint, ROW_HEIGHT_PX } from './paint.ts';
import { usePalette } from './palette.ts';
import type { TimeWindow, Zoom } from './time-window.ts';

const CLICK_SLIP_PX = 5;
const WHEEL_PX_PER_DOUBLING = 120;
const WHEEL_LINE_PX = 16;

interface WaterfallProps {
  steps: readonly Step[];
  rows: readonly Nested[];
  view: TimeWindow;
  heightPx: number;
  scroller: HTMLElement;
  onZoom(change: (view: TimeWindow) => Zoom): void;
  onSeek(atMs: number): void;
  onFit(row: Nested): void;
}

interface Pointer {
  clientX: number;
  clientY: number;
}

interface Drag extends Pointer {
  kind: 'click' | 'pan' | 'scrub';
}

/** The bars, on a canvas that stays in place while the list beside it scrolls. */
export function Waterfall(props: WaterfallProps) {
  const { steps, rows, view, heightPx, scroller, onZoom, onSeek, onFit } = props;
  const canvas = useRef<HTMLCanvasElement>(null);
  const drag = useRef<Drag>(null);
  const [hover, setHover] = useState<{ row: Nested; pointer: Pointer } | null>(null);
  const palette = usePalette();
  const playhead = useView((state) => state.playhead);
  const selected = useView((state) => state.step);

  // Asking the scroller in each frame of playback would lay the page out twice.
  const scrollPx = useRef(0);
  const repaint = useEffectEvent(() => {
    const scene = { rows, view, heightPx, playhead, selected, palette, scrollPx: scrollPx.current };
    if (canvas.current) paint(canvas.current, scene);
  });
  // One listener for good: the list can render during a scroll event, and a new one would miss it.
  useLayoutEffect(() => {
    function onScroll(): void {
      scrollPx.current = scroller.scrollTop;
      repaint();
    }
    scroller.addEventListener('scroll', onScroll);
    return () => scroller.removeEventListener('scroll', onScroll);
  }, [scroller]);
  useLayoutEffect(() => repaint(), [rows, view, heightPx, playhead, selected, palette]);

  function locate({ clientX, clientY }: Pointer) {
    const { left = 0, top = 0 } = canvas.current?.getBoundingClientRect() ?? {};
    const belowAxisPx = clientY - top - AXIS_HEIGHT_PX;
    const index = Math.floor((belowAxisPx + scroller.scrollTop) / ROW_HEIGHT_PX);
    const onAxis = belowAxisPx < 0;
    return { xPx: clientX - left, onAxis, row: onAxis ? undefined : rows[index] };
  }

  function preview(row: Nested | undefined, { clientX, clientY }: Pointer): void {
    setHover(row ? { row, pointer: { clientX, clientY } } : null);
    hoverStep(row?.step.id ?? null);
  }

  const onWheel = useEffectEvent((event: WheelEvent) => {
    const unitPx = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : WHEEL_LINE_PX;
    const sideways = Math.abs(event.deltaX) > Math.abs(event.deltaY);
    const byPx = (sideways ? event.deltaX : event.deltaY) * unitPx;
    const rowsScroll = scroller.scrollHeight > scroller.clientHeight;
    preview(undefined, event);
    if (event.ctrlKey || event.metaKey) {
      const factor = 2 ** clamp(-byPx / WHEEL_PX_PER_DOUBLING, -1, 1);
      const { xPx } = locate(event);
      onZoom((current) => current.zoomed(factor, xPx));
    } else if (sideways || event.shiftKey || !rowsScroll) {
      onZoom((current) => current.panned(byPx));
    } else {
      return;
    }
    event.preventDefault();
  });
  useEffect(() => {
    // React's own wheel listener is passive, and so cannot keep the browser from zooming the page.
    const element = canvas.current;
    const listener = (event: WheelEvent) => onWheel(event);
    element?.addEventListener('wheel', listener, { passive: false });
    return () => element?.removeEventListener('wheel', listener);
  }, []);

  function onPointerDown(event: PointerEvent): void {
    if (event.button !== 0) return;
    const { xPx, onAxis } = locate(event);
    const { clientX, clientY } = event;
    event.currentTarget.setPointerCapture(event.pointerId);
    drag.current = { kind: onAxis ? 'scrub' : 'click', clientX, clientY };
    if (onAxis) onSeek(view.timeAt(xPx));
  }

  function onPointerMove(event: PointerEvent<HTMLElement>): void {
    const { xPx, row, onAxis } = locate(event);
    const { clientX, clientY } = event;
    const from = drag.current;
    if (!from) {
      event.currentTarget.dataset.cursor = onAxis ? 'scrub' : 'click';
      return preview(row, event);
    }
    if (from.kind === 'scrub') return onSeek(view.timeAt(xPx));
    const [leftPx, upPx] = [from.clientX - clientX, from.clientY - clientY];
    if (from.kind === 'click' && Math.hypot(leftPx, upPx) <= CLICK_SLIP_PX) return;
    drag.current = { kind: 'pan', clientX, clientY };
    event.currentTarget.dataset.cursor = 'pan';
    preview(undefined, event);
    onZoom((current) => current.panned(leftPx));
    scroller.scrollBy(0, upPx);
  }

  function onPointerUp(): void {
    const row = drag.current?.kind === 'click' && locate(drag.current).row;
    if (row) selectStep(row.step.id);
  }

  function onDoubleClick(event: MouseEvent): void {
    const { row } = locate(event);
    if (row) onFit(row);
  }

  const hoveredRow = hover && rowOf(steps, hover.row.step.id);
  return (
    <>
      <canvas
        ref={canvas}
        aria-hidden
        style={{ width: view.widthPx, height: heightPx }}
        onPointerDown={onPointerDown}
        onPointerMove={onPointerMove}
        onPointerUp={onPointerUp}
        onLostPointerCapture={() => (drag.current = null)}
        onPointerLeave={(event) => preview(undefined, event)}
        onDoubleClick={onDoubleClick}
      />
      {hoveredRow && (
        <BarTooltip
          row={hoveredRow}
          scale={view.scale}
          playhead={playhead}
          pointer={hover.pointer}
        />
      )}
    </>
  );
}
