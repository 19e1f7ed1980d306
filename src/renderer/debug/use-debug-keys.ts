import { useEffect, useEffectEvent } from 'react';

type DebugKey = 'F5' | 'Shift+F5' | 'F8' | 'F9' | 'F10' | 'F11';

/** Unlike single keys, these work while typing. One with no action is left to the browser. */
export function useDebugKeys(bindings: Partial<Record<DebugKey, (() => unknown) | false>>): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const pressed = `${event.shiftKey ? 'Shift+' : ''}${event.key}`;
    const action = Object.entries(bindings).find(([key]) => key === pressed)?.[1];
    if (!action || document.querySelector('[role=dialog], [role=alertdialog]')) return;
    event.preventDefault();
    event.stopPropagation();
    if (!event.repeat) action();
  });
  useEffect(() => {
    const listeners = new AbortController();
    // Monaco has uses of its own for some of them.
    addEventListener('keydown', (event) => onKey(event), {
      signal: listeners.signal,
      capture: true,
    });
    return () => listeners.abort();
  }, []);
}
