import { defaultRangeExtractor, useVirtualizer } from '@tanstack/react-virtual';
import { memo, useId } from 'react';
import type { Step } from '../../shared/trace/step.ts';
import { ChangeMarks } from '../debug/change-marks.tsx';
import { FindingMark } from '../findings/finding-marks.tsx';
import { FoldButton } from '../playback/fold-button.tsx';
import { canFold } from '../playback/nesting.ts';
import { indexOfRow, rowOf, statusOf, type Nested } from '../playback/step-tree.ts';
import { accessibleName, titleOf } from '../playback/step-words.ts';
import { useRowState } from '../playback/use-row-state.ts';
import { hoverStep, selectStep, useView } from '../state/view.ts';
import { StatusIcon, STEP_KINDS } from '../ui/step-icons.tsx';
import { AXIS_HEIGHT_PX, ROW_HEIGHT_PX } from './paint.ts';
import { useFollowRows } from './use-follow-rows.ts';

const INDENT_PX = 12;
const MAX_INDENTS = 8;

interface StepRowProps {
  traceId: string;
  id: string;
  row: Nested;
  index: number;
  selected: boolean;
  onFit(row: Nested): void;
}

const StepRow = memo(function StepRow({ traceId, id, row, index, selected, onFit }: StepRowProps) {
  const { step, depth } = row;
  const hovered = useView((view) => view.hovered === step.id);
  const state = useRowState(row);
  const { icon: Icon } = STEP_KINDS[step.kind];
  return (
    <div
      id={id}
      role="treeitem"
      className="step-row"
      aria-level={depth + 1}
      aria-selected={selected}
      aria-expanded={canFold(row) ? !row.foldedSteps : undefined}
      aria-label={accessibleName(row, state)}
      data-kind={step.kind}
      data-status={state?.status ?? 'future'}
      data-hovered={hovered || undefined}
      style={{ top: index * ROW_HEIGHT_PX, height: ROW_HEIGHT_PX }}
      onClick={() => selectStep(step.id)}
      onDoubleClick={() => onFit(row)}
      onPointerEnter={() => hoverStep(step.id)}
      onPointerLeave={() => hoverStep(null)}
    >
      <div
        style={{ marginLeft: Math.min(depth, MAX_INDENTS) * INDENT_PX }}
        title={(state ?? step).label}
      >
        {canFold(row) ? <FoldButton traceId={traceId} row={row} /> : <Icon aria-hidden />}
        <span className="truncate spacer">{titleOf(row, state)}</span>
        {state && <ChangeMarks step={state} />}
        {state && <FindingMark step={state} />}
        {state && state.status !== 'ok' && <StatusIcon status={statusOf(state)} />}
      </div>
    </div>
  );
});

interface StepListProps extends Pick<StepRowProps, 'traceId' | 'onFit'> {
  steps: readonly Step[];
  rows: readonly Nested[];
  scroller: HTMLElement;
  justGrew(): boolean;
}

export const StepList = memo(function StepList(props: StepListProps) {
  const { steps, rows, scroller, justGrew, ...shared } = props;
  const id = useId();
  const selectedIndex = useView((view) => indexOfRow(rows, rowOf(steps, view.step)));
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller,
    estimateSize: () => ROW_HEIGHT_PX,
    overscan: 6,
    scrollMargin: AXIS_HEIGHT_PX,
    rangeExtractor(range) {
      // The active descendant has to exist, wherever the list is scrolled to.
      const indexes = defaultRangeExtractor(range);
      if (selectedIndex < 0 || indexes.includes(selectedIndex)) return indexes;
      return [...indexes, selectedIndex].sort((a, b) => a - b);
    },
  });

  useFollowRows(scroller, rows, selectedIndex, justGrew);

  return (
    <div
      role="tree"
      className="step-list"
      aria-label="Steps"
      aria-activedescendant={selectedIndex < 0 ? undefined : `${id}-${selectedIndex}`}
      tabIndex={0}
      data-shortcuts
      style={{ height: rows.length * ROW_HEIGHT_PX }}
    >
      {virtualizer.getVirtualItems().map(({ index }) => {
        const row = rows[index];
        const place = { id: `${id}-${index}`, index, selected: index === selectedIndex };
        return row && <StepRow key={row.step.id} row={row} {...place} {...shared} />;
      })}
    </div>
  );
});
