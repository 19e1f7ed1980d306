import { useEffect, useEffectEvent, useRef } from 'react';
import { clamp } from '../playback/numbers.ts';
import type { Nested } from '../playback/step-tree.ts';
import { useSize } from '../playback/use-size.ts';
import { useView } from '../state/view.ts';
import { AXIS_HEIGHT_PX, ROW_HEIGHT_PX } from './paint.ts';

/** Scrolls to the selected row, and to new rows for as long as the user stays at the end. */
export function useFollowRows(
  scroller: HTMLElement,
  rows: readonly Nested[],
  selected: number,
  justGrew: () => boolean,
) {
  const { height } = useSize(scroller);
  const knownRows = useRef(0);
  const following = useRef(true);

  const onRows = useEffectEvent(() => {
    const lastKnownPx = AXIS_HEIGHT_PX + (knownRows.current - 1) * ROW_HEIGHT_PX;
    following.current = scroller.scrollTop + scroller.clientHeight > lastKnownPx;
    const grew = knownRows.current > 0 && rows.length > knownRows.current;
    if (grew && following.current && useView.getState().playhead === null) {
      scroller.scrollTo({ top: scroller.scrollHeight });
    }
    knownRows.current = rows.length;
  });
  useEffect(() => onRows(), [rows]);

  useEffect(() => {
    if (selected < 0 || height === 0 || (justGrew() && !following.current)) return;
    const topPx = selected * ROW_HEIGHT_PX;
    const leastPx = topPx + ROW_HEIGHT_PX + AXIS_HEIGHT_PX - height;
    scroller.scrollTo({ top: clamp(scroller.scrollTop, leastPx, topPx) });
  }, [selected, height, scroller, justGrew]);
}
