import { RotateCw } from 'lucide-react';
import { memo, useMemo } from 'react';
import { plural } from '../../shared/text.ts';
import type { Step, StepKind } from '../../shared/trace/step.ts';
import { ChangeMarks } from '../debug/change-marks.tsx';
import { FindingBadge } from '../findings/finding-marks.tsx';
import { isAnswer, statusOf, type Nested } from '../playback/step-tree.ts';
import {
  activityOf,
  countRetries,
  durationOf,
  kindName,
  titleOf,
  tokensOf,
} from '../playback/step-words.ts';
import { Badge } from '../ui/display.tsx';
import { KindIcon, STATUSES, StatusIcon, STEP_KINDS } from '../ui/step-icons.tsx';
import { AnswerText } from './answer-text.tsx';

interface StateProps {
  row: Nested;
  /** Null for a step after the playhead. */
  state: Step | null;
}

interface CardProps extends StateProps {
  traceId: string;
}

function Flags({ state, named }: { state: Step; named?: boolean }) {
  return (
    <>
      <ChangeMarks step={state} />
      {state.retries.length > 0 && (
        <Badge tone="warning" icon={RotateCw} title={countRetries(state)}>
          {state.retries.length}
        </Badge>
      )}
      <FindingBadge step={state} named={named} />
    </>
  );
}

function costOf(state: Step): string {
  return [durationOf(state), tokensOf(state)].filter(Boolean).join(' · ');
}

function Progress({ state }: { state: Step }) {
  const fraction = state.progress.at(-1)?.fraction ?? null;
  if (state.status !== 'running' || fraction === null) return null;
  return <progress value={fraction} aria-label="Progress" />;
}

function ModelLines({ row, state }: StateProps) {
  if (!state) return <span className="node-title truncate">{titleOf(row)}</span>;
  // A call that a resumed run took up again has two steps.
  const made = row.children.filter(
    ({ kind, status }) => kind === 'tool' && status !== 'cancelled' && status !== 'interrupted',
  );
  const calls = state.decision === 'calls' ? made.length : 0;
  const headline = calls > 1 ? `Calls ${calls} tools` : activityOf(state);
  return (
    <>
      <span className="node-line">
        <span className="node-title truncate spacer" title={activityOf(state)}>
          {headline}
        </span>
        <Flags state={state} />
        <StatusIcon status={state.status} />
      </span>
      <span className="node-detail truncate numeric">{costOf(state) || titleOf(row)}</span>
    </>
  );
}

function CallLines({ row, state }: StateProps) {
  const step = state ?? row.step;
  const isCall = step.kind === 'tool' && step.label.startsWith(step.name);
  return (
    <>
      <span className="node-line">
        <span className="node-title truncate spacer" title={step.label}>
          {isCall ? step.name : step.label}
          {isCall && <span className="node-arguments">{step.label.slice(step.name.length)}</span>}
        </span>
        {state && <span className="node-detail numeric">{durationOf(state)}</span>}
        {state && <StatusIcon status={statusOf(state)} />}
      </span>
      {state && (
        <span className="node-line node-detail">
          <span className="node-outcome truncate spacer" title={activityOf(state)}>
            {activityOf(state)}
          </span>
          <Flags state={state} named />
        </span>
      )}
      {state && <Progress state={state} />}
    </>
  );
}

function PauseLines({ row: { step }, state }: StateProps) {
  return (
    <>
      <span className="node-line">
        <span className="node-title truncate spacer">
          {state?.changes?.length ? 'Settings changed' : STATUSES.paused.label}
        </span>
        {state && <ChangeMarks step={state} />}
      </span>
      <span className="node-detail truncate">{step.label.replace(/^Paused /, '')}</span>
    </>
  );
}

function GroupLines({ row: { step, foldedSteps }, state }: StateProps) {
  const findings = useMemo(() => foldedSteps?.flatMap((step) => step.findings), [foldedSteps]);
  const flagged = findings && state && { ...state, findings };
  const facts = [
    kindName(step),
    foldedSteps && plural(foldedSteps.length, 'step'),
    state && durationOf(state),
    state?.outcome,
  ];
  return (
    <>
      <span className="node-line">
        <span className="node-title truncate spacer">{step.label}</span>
        {flagged && <FindingBadge step={flagged} />}
        {state && <StatusIcon status={state.status} />}
      </span>
      <span className="node-detail truncate numeric">{facts.filter(Boolean).join(' · ')}</span>
    </>
  );
}

function AnswerLines({ traceId, state }: { traceId: string; state: Step }) {
  return (
    <>
      <span className="node-line">
        <span className="node-title">Answer</span>
        <span className="node-detail truncate spacer">{state.label}</span>
        <Flags state={state} named />
        <span className="node-detail numeric">{costOf(state)}</span>
        <StatusIcon status={state.status} />
      </span>
      <span className="node-prose">
        <AnswerText traceId={traceId} step={state} />
      </span>
    </>
  );
}

function Lines({ traceId, row, state }: CardProps) {
  if (row.step.kind === 'user') {
    return (
      <span className="row">
        <span className="node-prose spacer">{(state ?? row.step).label}</span>
        {state && <ChangeMarks step={state} />}
      </span>
    );
  }
  if (row.step.kind === 'group') return <GroupLines row={row} state={state} />;
  if (row.step.kind === 'pause') return <PauseLines row={row} state={state} />;
  if (row.step.kind !== 'model') return <CallLines row={row} state={state} />;
  if (state?.decision === 'final' && isAnswer(row))
    return <AnswerLines traceId={traceId} state={state} />;
  return <ModelLines row={row} state={state} />;
}

export const Card = memo(function Card(props: CardProps) {
  return (
    <>
      <KindIcon kind={props.row.step.kind} />
      <span className="node-lines">
        <Lines {...props} />
      </span>
    </>
  );
});

interface GateProps {
  kind: StepKind;
  state: Step | null;
}

function verdictOf({ kind, state }: GateProps): string {
  if (kind === 'pause') return STATUSES.paused.label;
  if (!state) return 'Approval';
  if (state.status === 'ok') return state.asks && state.asks !== 'sampling' ? 'Replied' : 'Allowed';
  if (state.asks && state.status === 'denied') return 'Declined';
  if (state.status === 'waiting') return 'Waiting';
  return state.status === 'denied' ? STATUSES.denied.label : 'No reply';
}

export function Gate({ kind, state }: GateProps) {
  const { icon: Icon } = state?.status === 'denied' ? STATUSES.denied : STEP_KINDS[kind];
  return (
    <>
      <Icon aria-hidden />
      <span title={state ? activityOf(state) : undefined}>{verdictOf({ kind, state })}</span>
    </>
  );
}
