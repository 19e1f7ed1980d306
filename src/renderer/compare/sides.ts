import type { Both, TraceDiff } from '../../shared/compare/comparison.ts';
import type { PaneProps } from '../state/pane.ts';

export const SIDE_NAMES = { before: 'Before', after: 'After' };

/** Of the mark on the first row that came out differently. */
export const DIVERGENCE_ID = 'first-divergence';

export interface Compared {
  runs: Both<PaneProps>;
  diff: TraceDiff;
}
