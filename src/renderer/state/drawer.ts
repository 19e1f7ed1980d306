import { create } from 'zustand';

/** Below this, the sidebar, a trace and its inspector do not fit side by side. */
const narrowWindow = matchMedia('(max-width: 939px)');

/** In a narrow window the sidebar is a rail, which opens over the page as a drawer. */
export const useDrawer = create(() => ({ narrow: narrowWindow.matches, open: false }));

export const setDrawerOpen = (open: boolean): void => useDrawer.setState({ open });

narrowWindow.addEventListener('change', ({ matches }) =>
  useDrawer.setState({ narrow: matches, open: false }),
);
