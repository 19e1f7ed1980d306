import { Pencil } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ChangeKind } from '../../shared/trace/change.ts';
import { eventsOfType, type TraceEvent } from '../../shared/trace/event.ts';
import type { Step } from '../../shared/trace/step.ts';
import { useStepEventsAt } from '../content/at-playhead.ts';
import { Parts } from '../content/parts.tsx';
import { CallArguments } from '../content/tool-call.tsx';
import { changesIn, FROM_RECORDING } from '../../shared/debug/change-words.ts';
import './change-notes.css';

const LINES = 4;

export function ChangeNote({ title, children }: { title: string; children: ReactNode }) {
  return (
    <aside className="change-note" aria-label={title}>
      <p className="row">
        <Pencil aria-hidden />
        {title}
      </p>
      {children}
    </aside>
  );
}

function originalOf(kind: ChangeKind, events: readonly TraceEvent[]): ReactNode {
  if (kind === 'arguments') {
    const [call] = eventsOfType(events, 'tool.requested');
    return call && <CallArguments call={call} />;
  }
  if (kind === 'result') {
    const [ended] = eventsOfType(events, 'tool.ended');
    return ended && <Parts parts={ended.result.content} lines={LINES} />;
  }
  const [said] = eventsOfType(events, 'user.message', 'model.ended');
  const parts = said?.message.parts.filter(({ type }) => type !== 'reasoning');
  return parts && <Parts parts={parts} lines={LINES} prose />;
}

interface ChangeNotesProps {
  traceId: string;
  /** As it stood at the playhead. */
  step: Step;
  kind: Exclude<ChangeKind, 'settings'>;
}

function Original({ traceId, step, kind }: ChangeNotesProps) {
  const { data = [] } = useStepEventsAt(traceId, step, [
    'user.message',
    'model.ended',
    'tool.requested',
    'tool.ended',
  ]);
  const original = originalOf(kind, data);
  return (
    original && (
      <div className="change-original">
        <span className="faint">Original</span>
        <div>{original}</div>
      </div>
    )
  );
}

/** Stands beside a value that is not the step's own, with the original where there was one. */
export function StepChangeNote(props: ChangeNotesProps) {
  const { step, kind } = props;
  const title = changesIn(step).get(kind);
  const didNotRun = kind === 'result' && step.source !== undefined;
  if (title === undefined) {
    return didNotRun && <p className="field-hint">{FROM_RECORDING}. The tool did not run.</p>;
  }
  const isNew = step.changes?.findLast((change) => change.kind === kind)?.isAdded;
  return (
    <ChangeNote title={title}>
      {didNotRun && <p className="muted">The tool did not run.</p>}
      {!isNew && <Original {...props} />}
    </ChangeNote>
  );
}
