import type { Virtualizer } from '@tanstack/react-virtual';
import { useEffectEvent, useLayoutEffect, useRef, type UIEvent, type WheelEvent } from 'react';

const NEAR_END_PX = 24;

interface Follow {
  list: Virtualizer<HTMLDivElement, Element>;
  /** -1 when no row holds the selection. */
  selectedIndex: number;
  /** True when the selection is the one that the page makes by itself. */
  automatic: boolean;
  /** True while rows arrive: in a live run, or in playback. */
  growing: boolean;
}

/**
 * Rows change height as they load and stream, so one scroll is not enough. This keeps the end or
 * the selected row in view until the user takes over. Returns props for the scrolling element.
 */
export function useFollow({ list, selectedIndex, automatic, growing }: Follow) {
  const held = useRef<'end' | 'selection' | null>(null);
  const lastTopPx = useRef(0);
  const selectingHere = useRef(false);
  const wasAutomatic = useRef(false);

  const heightPx = list.getTotalSize();
  const viewportPx = list.scrollRect?.height;

  const hold = useEffectEvent(() => {
    const element = list.scrollElement;
    const row = list.measurementsCache[selectedIndex];
    if (!element) return;
    if (held.current === 'end') element.scrollTo({ top: element.scrollHeight });
    if (held.current === 'selection' && row) {
      const align = row.size > element.clientHeight - NEAR_END_PX ? 'start' : 'auto';
      list.scrollToIndex(selectedIndex, { align });
    }
  });

  const holdSelection = useEffectEvent(() => {
    // A selection that only moves along with a live run is no request to scroll.
    const movedAlong = automatic && wasAutomatic.current;
    wasAutomatic.current = automatic;
    if (selectedIndex < 0 || selectingHere.current || movedAlong) return;
    const startPx = list.measurementsCache[selectedIndex]?.start ?? 0;
    const seenFromEnd =
      selectedIndex === list.options.count - 1 ||
      heightPx - startPx <= (list.scrollElement?.clientHeight ?? 0);
    if (!(growing && held.current === 'end' && seenFromEnd)) held.current = 'selection';
  });

  useLayoutEffect(() => {
    if (growing) held.current = 'end';
  }, [growing]);
  useLayoutEffect(() => holdSelection(), [selectedIndex]);
  useLayoutEffect(() => hold(), [heightPx, viewportPx, selectedIndex, growing]);

  const release = () => {
    if (held.current === 'selection' || !growing) held.current = null;
  };
  return {
    onWheel({ deltaY, currentTarget }: WheelEvent) {
      release();
      // At once, or the next token would pull a slow scroll back down.
      if (deltaY < 0 && currentTarget.scrollTop > 0) held.current = null;
    },
    onTouchMove: release,
    onPointerDown: release,
    onKeyDown: release,
    onClickCapture() {
      // What was clicked is in view already, and must not move from under the pointer.
      selectingHere.current = true;
      setTimeout(() => (selectingHere.current = false));
    },
    onScroll({ currentTarget: { scrollTop, scrollHeight, clientHeight } }: UIEvent) {
      const atEnd = scrollHeight - scrollTop - clientHeight < NEAR_END_PX;
      const wentUp = scrollTop < lastTopPx.current;
      lastTopPx.current = scrollTop;
      if (atEnd && growing && !wentUp) held.current = 'end';
      else if (!atEnd && wentUp && held.current === 'end') held.current = null;
    },
  };
}
