import { useEffect, useRef, useState } from 'react';

const REST_MS = 400;

/** True from each call of `noteMove` until the view has rested for a moment. */
export function useIsMoving(): [isMoving: boolean, noteMove: () => void] {
  const [isMoving, setMoving] = useState(false);
  const timer = useRef<ReturnType<typeof setTimeout>>(undefined);
  useEffect(() => () => clearTimeout(timer.current), []);
  function noteMove(): void {
    setMoving(true);
    clearTimeout(timer.current);
    timer.current = setTimeout(() => setMoving(false), REST_MS);
  }
  return [isMoving, noteMove];
}
