import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import { useView, type Place } from '../state/view.ts';

type View = Place['view'];

const useChosenView = create(
  persist<{ view: View }>(() => ({ view: 'graph' }), { name: 'loopscope.view' }),
);

export function showView(view: View): void {
  useView.setState({ view });
  // A comparison is of one pair of traces, so the next trace does not open on it.
  if (view !== 'compare') useChosenView.setState({ view });
}

/** The view for a trace that is picked from a list: the one on screen, or else the last chosen. */
export function lastView(): View {
  const { page, trace, view } = useView.getState();
  const isOnScreen = page === 'traces' && trace !== null && view !== 'compare';
  return isOnScreen ? view : useChosenView.getState().view;
}
