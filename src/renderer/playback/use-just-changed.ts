import { useCallback, useLayoutEffect, useRef } from 'react';

/**
 * Tells whether `value` changed in the task that is still running. A selection that comes in with
 * new steps is the run's doing, not the user's, and must not pull a pane from where they left it.
 */
export function useJustChanged(value: unknown): () => boolean {
  const changed = useRef(false);
  useLayoutEffect(() => {
    changed.current = true;
    const timer = setTimeout(() => (changed.current = false));
    return () => clearTimeout(timer);
  }, [value]);
  return useCallback(() => changed.current, []);
}
