import { useCallback, useEffect, useLayoutEffect, useMemo, useRef, useState } from 'react';
import { stepById } from '../../shared/trace/step-index.ts';
import type { Step } from '../../shared/trace/step.ts';
import { useCommands } from '../commands/use-commands.ts';
import type { Nested } from '../playback/step-tree.ts';
import { useView } from '../state/view.ts';
import { spanOf, type Span } from './lulls.ts';
import type { TimeScale } from './time-scale.ts';
import { timeWindow, type TimeWindow, type Zoom } from './time-window.ts';

const ZOOM_STEP = 1.5;
const PAN_STEP = 0.2;

function shows(view: TimeWindow, { fromMs, toMs }: Span): boolean {
  return view.xAt(toMs) >= 0 && view.xAt(fromMs) <= view.widthPx;
}

/** The times in view. They answer the zoom keys, and keep up with the playhead and selection. */
export function useZoom(
  steps: readonly Step[],
  scale: TimeScale,
  widthPx: number,
  justGrew: () => boolean,
) {
  const [zoom, setZoom] = useState<Zoom>(null);
  const view = useMemo(() => timeWindow(scale, zoom, widthPx), [scale, zoom, widthPx]);

  // Kept aside so that the callbacks below stay the same while a live run ticks.
  const latest = useRef({ steps, scale, widthPx });
  useLayoutEffect(() => {
    latest.current = { steps, scale, widthPx };
  });
  const change = useCallback((next: (view: TimeWindow, zoom: Zoom) => Zoom) => {
    const { current } = latest;
    setZoom((before) => next(timeWindow(current.scale, before, current.widthPx), before));
  }, []);
  const spanOfStep = useCallback((id: string | null) => {
    const step = stepById(latest.current.steps, id);
    return step ? spanOf(step, latest.current.scale.endMs) : null;
  }, []);
  const fit = useCallback(
    ({ step }: Nested) => {
      const span = spanOfStep(step.id);
      if (span) change((current) => current.fitted(span));
    },
    [change, spanOfStep],
  );

  useEffect(
    () =>
      useView.subscribe(({ playhead, step }, previous) => {
        if (playhead !== previous.playhead) {
          const atMs = playhead ?? latest.current.scale.endMs;
          const point = { fromMs: atMs, toMs: atMs };
          change((current, kept) => (shows(current, point) ? kept : current.centred(point)));
        } else if (step !== previous.step && !justGrew()) {
          const span = spanOfStep(step);
          if (span)
            change((current, kept) => (shows(current, span) ? kept : current.centred(span)));
        }
      }),
    [change, spanOfStep, justGrew],
  );

  /** Around the playhead or else the selection, whichever is in view. */
  function zoomBy(factor: number): void {
    const { playhead, step } = useView.getState();
    const span = playhead === null ? spanOfStep(step) : { fromMs: playhead, toMs: playhead };
    change((current) => {
      const xPx = span ? (current.xAt(span.fromMs) + current.xAt(span.toMs)) / 2 : -1;
      return current.zoomed(factor, xPx >= 0 && xPx <= widthPx ? xPx : widthPx / 2);
    });
  }

  function centreThenFit(): void {
    const span = spanOfStep(useView.getState().step);
    if (!span) return;
    change((current) => {
      const centred = current.centred(span);
      const movePx =
        timeWindow(scale, centred, widthPx).xAt(span.fromMs) - current.xAt(span.fromMs);
      return Math.abs(movePx) > 1 ? centred : current.fitted(span);
    });
  }

  const zoomIn = () => zoomBy(ZOOM_STEP);
  const zoomOut = () => zoomBy(1 / ZOOM_STEP);
  const fitAll = () => setZoom(null);
  useCommands({
    'timeline.zoomIn': zoomIn,
    'timeline.zoomOut': zoomOut,
    'timeline.panLeft': () => change((current) => current.panned(-PAN_STEP * widthPx)),
    'timeline.panRight': () => change((current) => current.panned(PAN_STEP * widthPx)),
    'timeline.fitStep': centreThenFit,
    'timeline.fitAll': fitAll,
  });
  return { view, isZoomed: zoom !== null, change, fit, zoomIn, zoomOut, fitAll };
}
