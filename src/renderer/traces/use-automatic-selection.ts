import { useEffect, useRef, useState } from 'react';
import { isLive } from '../../shared/trace/summary.ts';
import type { PaneProps } from '../state/pane.ts';
import { selectStep, setPlayhead, useView } from '../state/view.ts';
import { openingStep } from './opening-step.ts';

/** Chooses the selection until the user or the address does. Returns the way to hand it back. */
export function useAutomaticSelection({ trace, steps }: PaneProps): () => void {
  const [wasWatched, setWatched] = useState(false);
  if (isLive(trace) && !wasWatched) setWatched(true);
  const wanted = openingStep(steps, trace, wasWatched)?.id ?? null;
  const chosenHere = useRef<string | null>(null);

  useEffect(() => {
    if (useView.getState().step !== chosenHere.current) return;
    chosenHere.current = wanted;
    selectStep(wanted);
  }, [wanted]);

  return () => {
    chosenHere.current = useView.getState().step;
    setPlayhead(null);
  };
}
