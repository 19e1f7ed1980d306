const PANE = '.split-panel:not(:has(.split-panel))';

/** Moves the focus to the next or previous pane, from where Tab goes on into it. */
export function focusPane(by: 1 | -1): void {
  const panes = [...document.querySelectorAll<HTMLElement>(PANE)];
  const at = panes.findIndex((pane) => pane.contains(document.activeElement));
  const pane = panes.at((at < 0 ? Math.min(by, 0) : at + by) % panes.length);
  if (!pane) return;
  // Only for now, or a click on its background would focus it too.
  pane.tabIndex = -1;
  pane.addEventListener('blur', () => pane.removeAttribute('tabindex'), { once: true });
  pane.focus();
}
