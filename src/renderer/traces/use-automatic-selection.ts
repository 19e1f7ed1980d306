import { useEffect, useRef } from 'react';
import type { PaneProps } from '../state/pane.ts';
import { selectStep, setPlayhead, useView } from '../state/view.ts';
import { openingStep } from './opening-step.ts';

/** Chooses the selection until the user or the address does. Returns the way to hand it back. */
export function useAutomaticSelection({ trace, steps }: PaneProps): () => void {
  const wanted = openingStep(steps, trace)?.id ?? null;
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
