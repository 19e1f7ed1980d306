import type { Virtualizer } from '@tanstack/react-virtual';
import { useEffectEvent, useLayoutEffect, useRef, type UIEvent } from 'react';

const NEAR_END_PX = 24;

interface Follow {
  list: Virtualizer<HTMLDivElement, Element>;
  /** -1 when no row holds the selection. */
  selectedIndex: number;
  /** True while rows arrive: in a live run, or in playback. */
  growing: boolean;
}

/**
 * Rows change height as they load and stream, so one scroll is not enough. This keeps the end or
 * the selected row in view until the user takes over. Returns props for the scrolling element.
 */
export function useFollow({ list, selectedIndex, growing }: Follow) {
  const held = useRef<'end' | 'selection' | null>(null);
  const lastTopPx = useRef(0);
  const selectingHere = useRef(false);

  const hold = useEffectEvent(() => {
    const element = list.scrollElement;
    if (held.current === 'end') element?.scrollTo({ top: element.scrollHeight });
    if (held.current === 'selection' && selectedIndex >= 0) list.scrollToIndex(selectedIndex);
  });

  const holdSelection = useEffectEvent(() => {
    if (selectedIndex < 0 || selectingHere.current) return;
    const startPx = list.measurementsCache[selectedIndex]?.start ?? 0;
    const belowTop = startPx >= (list.scrollElement?.scrollTop ?? 0);
    if (!(growing && held.current === 'end' && belowTop)) held.current = 'selection';
  });

  useLayoutEffect(() => {
    if (growing) held.current = 'end';
  }, [growing]);
  useLayoutEffect(() => holdSelection(), [selectedIndex]);
  const heightPx = list.getTotalSize();
  const viewportPx = list.scrollRect?.height;
  useLayoutEffect(() => hold(), [heightPx, viewportPx, selectedIndex, growing]);

  const release = () => {
    if (held.current === 'selection' || !growing) held.current = null;
  };
  return {
    onWheel: release,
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
