import { RotateCw, StickyNote } from 'lucide-react';
import { memo, useState } from 'react';
import type { SearchMatch, TraceListing } from '../../shared/trace/summary.ts';
import { FORMAT_NAMES } from '../agents/format-choices.ts';
import { Tags } from '../remarks/remarks-view.tsx';
import { navigate, useView } from '../state/view.ts';
import { SidebarRow, SpareDetail } from '../ui/sidebar-row.tsx';
import { StatusIcon } from '../ui/step-icons.tsx';
import { ForkLine } from './fork-line.tsx';
import { lastView } from './last-view.ts';
import { FindingCounts, SourceBadge } from './trace-marks.tsx';
import { TitleInput, TraceMenu } from './trace-menu.tsx';
import { fullTime, shortTime } from './when.ts';

/** Keeps the match inside the two lines that a row has for it. */
const LEAD_LENGTH = 24;

export function openListing({ id, match }: TraceListing): void {
  const now = useView.getState();
  const step = match?.step ?? null;
  if (now.page === 'traces' && now.trace === id && step === null) return;
  navigate({ trace: id, step, view: lastView() });
}

function Snippet({ before, match, after }: SearchMatch) {
  const characters = Array.from(before);
  const lead =
    characters.length > LEAD_LENGTH ? `…${characters.slice(-LEAD_LENGTH).join('')}` : before;
  return (
    <span className="trace-snippet">
      {lead}
      <mark>{match}</mark>
      {after}
    </span>
  );
}

function Details({ trace }: { trace: TraceListing }) {
  return (
    <>
      <span title={fullTime(trace)}>{shortTime(trace)}</span>
      <SpareDetail text={trace.format && FORMAT_NAMES[trace.format]} />
      {trace.rerunOf !== null && <RotateCw aria-label="A rerun" />}
      {trace.note !== undefined && <StickyNote aria-label="Has a note" />}

      <FindingCounts trace={trace} />
      <SourceBadge trace={trace} />
    </>
  );
}

export const TraceRow = memo(function TraceRow({ trace }: { trace: TraceListing }) {
  const isOpen = useView((view) => view.trace === trace.id);
  const [renaming, setRenaming] = useState(false);
  if (renaming) return <TitleInput trace={trace} onDone={() => setRenaming(false)} />;
  return (
    <>
      <SidebarRow
        icon={<StatusIcon status={trace.status} />}
        title={trace.title}
        details={<Details trace={trace} />}
        isOpen={isOpen}
        onOpen={() => openListing(trace)}
      >
        {trace.fork && <ForkLine id={trace.id} lastSeq={trace.lastSeq} fork={trace.fork} />}
        {trace.tags && <Tags tags={trace.tags} />}
        {trace.match && <Snippet {...trace.match} />}
      </SidebarRow>
      <TraceMenu trace={trace} onRename={() => setRenaming(true)} />
    </>
  );
});
