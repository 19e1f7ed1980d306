import { useEffect, useState } from 'react';

const TYPING_PAUSE_MS = 120;

/** The text, once the typing pauses. */
export function useSettled(text: string, pauseMs = TYPING_PAUSE_MS): string {
  const [settled, setSettled] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(text), pauseMs);
    return () => clearTimeout(timer);
  }, [text, pauseMs]);
  return settled;
}
