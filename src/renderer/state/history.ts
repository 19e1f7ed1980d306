import { create } from 'zustand';
import { isJsonObject } from '../../shared/json.ts';

/** A page cannot ask how far its history goes on, so each entry is numbered. */
const LAST_KEY = 'loopscope.lastEntry';
const MOUSE_STEPS: Partial<Record<number, number>> = { 3: -1, 4: 1 };

export const useHistory = create(() => ({ index: 0, last: 0 }));

function storedIndex(): number | null {
  const state: unknown = history.state;
  return isJsonObject(state) && typeof state.index === 'number' ? state.index : null;
}

export function replaceEntry(address: string): void {
  history.replaceState({ index: useHistory.getState().index }, '', address);
}

export function pushEntry(address: string): void {
  const index = useHistory.getState().index + 1;
  history.pushState({ index }, '', address);
  useHistory.setState({ index, last: index });
}

export const canGo = (by: number, { index, last } = useHistory.getState()): boolean =>
  index + by >= 0 && index + by <= last;

/** Never leaves the app, as the browser's own Back would from the first entry. */
export function go(by: number): void {
  if (canGo(by)) history.go(by);
}

export function followHistory(): void {
  const opened = storedIndex();
  const last = opened === null ? 0 : Math.max(opened, Number(sessionStorage.getItem(LAST_KEY)));
  useHistory.subscribe((state) => sessionStorage.setItem(LAST_KEY, String(state.last)));
  useHistory.setState({ index: opened ?? 0, last });

  addEventListener('popstate', () => {
    const known = storedIndex();
    // An entry with no number is a new one, which the browser made for an edited `#` part.
    const index = known ?? useHistory.getState().index + 1;
    useHistory.setState(known === null ? { index, last: index } : { index });
  });
  addEventListener('mouseup', (event) => {
    const by = MOUSE_STEPS[event.button];
    if (by === undefined || !canGo(by)) return;
    event.preventDefault();
    go(by);
  });
}
