import type { Both, TraceDiff } from '../../shared/compare/comparison.ts';
import type { PaneProps } from '../state/pane.ts';

export const SIDE_NAMES = { before: 'Before', after: 'After' };

export interface Compared {
  runs: Both<PaneProps>;
  diff: TraceDiff;
}
