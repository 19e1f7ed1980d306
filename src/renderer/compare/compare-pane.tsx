import type { PaneProps } from '../state/pane.ts';

export function ComparePane(_props: PaneProps) {
  return null;
}
