import { useCallback, useEffect, useLayoutEffect, useRef } from 'react';
import type { PaneProps } from '../state/pane.ts';

/**
 * Tells whether the page is still reacting to news of the run. A selection that comes with the
 * news is not the user's doing, and must not pull a pane from where they left it.
 */
export function useJustGrew({ trace: { status }, steps }: PaneProps): () => boolean {
  const justGrew = useRef(false);
  useLayoutEffect(() => {
    justGrew.current = true;
  }, [status, steps]);
  useEffect(() => {
    const timer = setTimeout(() => (justGrew.current = false));
    return () => clearTimeout(timer);
  }, [status, steps]);
  return useCallback(() => justGrew.current, []);
}
