import { useVirtualizer } from '@tanstack/react-virtual';
import { Clock, MessagesSquare } from 'lucide-react';
import { useCallback, useMemo, useRef } from 'react';
import { plural } from '../../shared/text.ts';
import { stepAt } from '../../shared/trace/playhead.ts';
import type { Step } from '../../shared/trace/step.ts';
import { isLive } from '../../shared/trace/summary.ts';
import { useEventsAt } from '../content/at-playhead.ts';
import { TextButton } from '../content/fold.tsx';
import { useTraceEvents } from '../data/trace-queries.ts';
import { useRows } from '../playback/nesting.ts';
import { withoutPlumbing } from '../playback/step-tree.ts';
import { usePacedPlayhead } from '../playback/use-paced-playhead.ts';
import type { PaneProps } from '../state/pane.ts';
import { setPlayhead, useView } from '../state/view.ts';
import { openingStep } from '../traces/opening-step.ts';
import { EmptyState, Pending } from '../ui/display.tsx';
import { TranscriptRow } from './rows.tsx';
import { holdsStep, transcriptOf, type Row } from './transcript.ts';
import { useFollow } from './use-follow.ts';
import './conversation.css';

const ESTIMATED_PX = {
  user: 66,
  discovery: 30,
  model: 38,
  tool: 72,
  approval: 30,
  pause: 30,
  group: 30,
};
const ESTIMATED_NOTE_PX = 36;

function Transcript({ trace, steps, rows }: PaneProps & { rows: Row[] }) {
  const scroller = useRef<HTMLDivElement>(null);
  const selected = useView((view) => view.step);
  const playing = useView((view) => view.playhead !== null);
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => rows[index]?.seq ?? -1, [rows]),
    estimateSize(index) {
      const row = rows[index];
      return row?.kind === 'step' ? ESTIMATED_PX[row.step.kind] : ESTIMATED_NOTE_PX;
    },
    overscan: 8,
    paddingStart: 12,
    paddingEnd: 16,
    scrollPaddingStart: 12,
    scrollPaddingEnd: 16,
  });
  const selectedIndex = useMemo(
    () => rows.findIndex((row) => holdsStep(row, selected)),
    [rows, selected],
  );
  const live = isLive(trace);
  const openings = useMemo(
    () => [true, false].map((wasWatched) => openingStep(steps, trace, wasWatched)),
    [steps, trace],
  );
  const automatic = !playing && openings.some((step) => step?.id === selected);
  const follow = useFollow({ list, selectedIndex, automatic, growing: live || playing });
  const items = list.getVirtualItems();
  return (
    <div ref={scroller} className="transcript" role="feed" aria-label="Transcript" {...follow}>
      <div style={{ height: list.getTotalSize() }}>
        <div className="transcript-rows" style={{ translate: `0 ${items[0]?.start ?? 0}px` }}>
          {items.map(({ key, index }) => (
            <div key={key} ref={list.measureElement} data-index={index}>
              {rows[index] && <TranscriptRow trace={trace} row={rows[index]} />}
            </div>
          ))}
        </div>
      </div>
    </div>
  );
}

function LaterSteps({ later }: { later: Step[] }) {
  const id = useView((view) => view.step);
  const selected = useMemo(() => later.find((step) => step.id === id), [later, id]);
  return (
    <p className="later-steps row">
      <Clock aria-hidden />
      {selected ? 'The selected step comes' : `${plural(later.length, 'step')}`} after the playhead
      <TextButton onClick={() => setPlayhead(selected?.endedAt ?? null)}>
        {selected ? 'Move the playhead there' : 'Go to the end'}
      </TextButton>
    </p>
  );
}

export function ConversationPane({ trace, steps }: PaneProps) {
  const { data, error } = useTraceEvents(trace, ['run.started', 'run.ended']);
  const runs = useEventsAt(data);
  const playhead = usePacedPlayhead(steps);
  const nested = useRows(trace.id, steps);
  const told = useMemo(() => withoutPlumbing(nested).map(({ step }) => step), [nested]);
  const { rows, later } = useMemo(() => {
    const hasBegun = (step: Step) => stepAt(step, playhead) !== null;
    return {
      // Each row narrows its own step to the playhead, so that only that row renders again.
      rows: transcriptOf(told.filter(hasBegun), runs ?? []),
      later: steps.filter((step) => !hasBegun(step)),
    };
  }, [steps, told, playhead, runs]);
  if (!runs) return <Pending error={error} />;
  return (
    <div className="conversation">
      {rows.length > 0 ? (
        <Transcript trace={trace} steps={steps} rows={rows} />
      ) : (
        <EmptyState icon={MessagesSquare} title="No messages yet" />
      )}
      {later.length > 0 && <LaterSteps later={later} />}
    </div>
  );
}
