import { useMemo } from 'react';
import { useLatestOf } from '../content/at-playhead.ts';
import { timesOf } from './moments.ts';
import { stateAt, type Nested, type StepState } from './step-tree.ts';

/** A row's step at the playhead. Only the rows whose steps change render as the playhead moves. */
export function useRowState(row: Nested): StepState | null {
  const times = useMemo(
    () => [row.step, ...row.waits, ...(row.turnPauses ?? [])].flatMap(timesOf),
    [row],
  );
  const moment = useLatestOf(times);
  return useMemo(() => stateAt(row, moment), [row, moment]);
}
