import { useEffect, useState } from 'react';
import type { Playhead } from '../../shared/trace/playhead.ts';
import type { Step } from '../../shared/trace/step.ts';
import { useView } from '../state/view.ts';
import { momentsOf, settle } from './moments.ts';

const FRAME_MS = 16;
const STEPS_PER_MS_OF_REST = 100;

/**
 * The settled playhead, for a view whose work grows with the steps. On a large trace it follows in
 * strides, so that playing and scrubbing stay smooth, and it always ends where the playhead does.
 */
export function usePacedPlayhead(steps: readonly Step[]): Playhead {
  const restMs = steps.length / STEPS_PER_MS_OF_REST;
  const isPaced = restMs > FRAME_MS;
  const [paced, setPaced] = useState(() => useView.getState().playhead);
  useEffect(() => {
    if (!isPaced) return undefined;
    let timer: ReturnType<typeof setTimeout> | undefined;
    let shown: Playhead | undefined;
    function follow(): void {
      const { playhead } = useView.getState();
      timer = playhead === shown ? undefined : setTimeout(follow, restMs);
      setPaced((shown = playhead));
    }
    follow();
    const unsubscribe = useView.subscribe(() => timer ?? follow());
    return () => {
      unsubscribe();
      clearTimeout(timer);
    };
  }, [isPaced, restMs]);
  return useView((view) => {
    const playhead = isPaced ? paced : view.playhead;
    return playhead === null ? null : settle(momentsOf(steps), playhead);
  });
}
