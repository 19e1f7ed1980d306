import { memo, type ComponentType } from 'react';
import { clip, formatTokens } from '../../shared/text.ts';
import { eventsOfType, type EventOf } from '../../shared/trace/event.ts';
import { textOf } from '../../shared/trace/message.ts';
import type { Step, StepKind } from '../../shared/trace/step.ts';
import type { TraceSummary } from '../../shared/trace/summary.ts';
import { useStepAt, useStepsAt } from '../content/at-playhead.ts';
import { Fold, Paged } from '../content/fold.tsx';
import { Markdown } from '../content/markdown.tsx';
import { Reasoning, reasoningOf, StreamingReply } from '../content/model-reply.tsx';
import { Parts } from '../content/parts.tsx';
import { StepDuration } from '../content/step-duration.tsx';
import { TextBlock } from '../content/text-block.tsx';
import { CallArguments, NoResult } from '../content/tool-call.tsx';
import { StepChangeNote } from '../debug/change-notes.tsx';
import { SettingsNote } from '../debug/settings-note.tsx';
import { useChangedEventsAt } from '../debug/use-changed-events.ts';
import { GuessBadge } from '../findings/finding-marks.tsx';
import { heldBy } from '../inspector/use-state-at.ts';
import { statusOf } from '../playback/step-tree.ts';
import { Badge, Callout, SEVERITY_TONES } from '../ui/display.tsx';
import { KindIcon, STATUSES, StatusIcon, STEP_KINDS } from '../ui/step-icons.tsx';
import { Selectable } from './selectable.tsx';
import type { Row } from './transcript.ts';

const RESULT_LINES = 3;
const BROKEN_REPLY_LINES = 8;

interface StepRowProps {
  traceId: string;
  /** As it stood at the playhead. */
  step: Step;
  approvals: readonly Step[];
}

/** The summary's own words, which hold a row's place until its events are loaded. */
function Placeholder({ text, error }: { text: string | null; error: Error | null }) {
  return error ? (
    <Callout tone="failure">{error.message}</Callout>
  ) : (
    <p className="verbatim faint">{text}</p>
  );
}

function Retried({ step: { retries } }: { step: Step }) {
  const last = retries.at(-1);
  return (
    last && (
      <Badge tone="warning" title={last.reason}>
        attempt {retries.length + 1}
      </Badge>
    )
  );
}

function UserRow({ traceId, step }: StepRowProps) {
  const { data, error } = useChangedEventsAt(traceId, step, ['user.message']);
  const parts = data?.[0]?.message.parts;
  const head = (
    <>
      <KindIcon kind="user" />
      <b>User</b>
    </>
  );
  return (
    <Selectable step={step} className="entry-message" head={head}>
      <div className="entry-body">
        {parts ? (
          <Parts parts={parts} lines={16} prose />
        ) : (
          <Placeholder text={step.label} error={error} />
        )}
        <StepChangeNote traceId={traceId} step={step} kind="message" />
      </div>
    </Selectable>
  );
}

function Reply({ ended: { message, decision } }: { ended: EventOf<'model.ended'> }) {
  const text = textOf(message.parts);
  const thinking = decision.spans
    .filter(({ role }) => role === 'reasoning')
    .map(({ start, end }) => text.slice(start, end));
  return (
    <>
      <Reasoning text={[reasoningOf(message), ...thinking].join('\n').trim()} />
      {decision.kind === 'error' && text && (
        <div className="well">
          <TextBlock text={text} lines={BROKEN_REPLY_LINES} />
        </div>
      )}
      {decision.kind !== 'error' && decision.text && <Markdown text={decision.text} />}
      {decision.kind === 'final' && !decision.text && <p className="absent">An empty answer</p>}
    </>
  );
}

function ModelRow({ traceId, step }: StepRowProps) {
  const { data, error } = useChangedEventsAt(traceId, step, ['model.started', 'model.ended']);
  const [ended] = eventsOfType(data ?? [], 'model.ended');
  const verbatim = eventsOfType(data ?? [], 'model.started').some(
    ({ format }) => format !== 'tools',
  );
  const { usage } = step;
  const head = (
    <>
      <KindIcon kind="model" />
      <b>{step.name}</b>
      <Retried step={step} />
      <span className="spacer faint truncate">{step.decision === 'calls' && step.outcome}</span>
      {usage && (
        <span className="step-duration numeric">
          {formatTokens(usage.inputTokens + usage.outputTokens, usage.estimated)}
        </span>
      )}
      <StepDuration step={step} />
      {step.status !== 'ok' && <StatusIcon status={step.status} />}
    </>
  );
  return (
    <Selectable step={step} className="entry-message" head={head}>
      <div className="entry-body stack">
        {!data && (error || step.decision === 'final') && (
          <Placeholder text={step.outcome} error={error} />
        )}
        {data &&
          (ended ? (
            <Reply ended={ended} />
          ) : (
            <StreamingReply traceId={traceId} step={step} verbatim={verbatim} />
          ))}
        <StepChangeNote traceId={traceId} step={step} kind="reply" />
        <Paged items={step.findings.filter(({ severity }) => severity !== 'info')} pageSize={3}>
          {({ severity, message, guess }, index) => (
            <Callout key={index} tone={SEVERITY_TONES[severity]}>
              {clip(message, 400)} {guess && <GuessBadge />}
            </Callout>
          )}
        </Paged>
      </div>
    </Selectable>
  );
}

function QuietRow({ step }: { step: Step }) {
  const Icon = STEP_KINDS[step.kind].icon;
  const head = (
    <>
      <Icon aria-hidden />
      <span className="truncate">{step.label}</span>
      <span className="entry-outcome spacer truncate">
        {step.outcome ?? STATUSES[statusOf(step)].label}
      </span>
      <StepDuration step={step} />
      {step.status !== 'ok' && <StatusIcon status={step.status} />}
    </>
  );
  return <Selectable step={step} className="entry-quiet" head={head} />;
}

function Approval({ step }: { step: Step }) {
  const now = useStepAt(step);
  return now && <QuietRow step={now} />;
}

function ToolRow({ traceId, step, approvals }: StepRowProps) {
  const { data, error } = useChangedEventsAt(traceId, step, ['tool.requested', 'tool.ended']);
  const waits = useStepsAt(approvals);
  const [call] = eventsOfType(data ?? [], 'tool.requested');
  const [ended] = eventsOfType(data ?? [], 'tool.ended');
  const head = (
    <>
      <KindIcon kind="tool" />
      <b className="mono truncate">{step.name}</b>
      <Retried step={step} />
      <span className="spacer" />
      <StepDuration step={step} />
      <StatusIcon status={statusOf(heldBy(step, waits))} />
    </>
  );
  return (
    <Selectable step={step} className="entry-call" head={head}>
      <div className="call-columns">
        <section aria-label="Arguments">
          {call && <CallArguments call={call} />}
          <StepChangeNote traceId={traceId} step={step} kind="arguments" />
        </section>
        <section aria-label="Result">
          {!data && <Placeholder text={step.outcome} error={error} />}
          {ended && <Parts parts={ended.result.content} lines={RESULT_LINES} />}
          {data && !ended && <NoResult step={heldBy(step, waits)} />}
          <StepChangeNote traceId={traceId} step={step} kind="result" />
        </section>
      </div>
      {approvals.map((approval) => (
        <Approval key={approval.id} step={approval} />
      ))}
    </Selectable>
  );
}

const STEP_ROWS: Record<StepKind, ComponentType<StepRowProps>> = {
  user: UserRow,
  model: ModelRow,
  tool: ToolRow,
  discovery: QuietRow,
  approval: QuietRow,
  pause: QuietRow,
  group: QuietRow,
};

const StepRow = memo(
  function StepRow({ step, ...props }: StepRowProps) {
    const now = useStepAt(step);
    const View = STEP_ROWS[step.kind];
    return now && <View step={now} {...props} />;
  },
  (before, after) =>
    before.step === after.step &&
    before.approvals.length === after.approvals.length &&
    before.approvals.every((approval, index) => approval === after.approvals[index]),
);

export function TranscriptRow({ trace, row }: { trace: TraceSummary; row: Row }) {
  switch (row.kind) {
    case 'step':
      return <StepRow traceId={trace.id} step={row.step} approvals={row.approvals} />;
    case 'system':
      return (
        <article className="transcript-note" aria-label="System prompt">
          <Fold summary="System prompt" preview={clip(row.text, 200)}>
            <div className="aside">
              <TextBlock text={row.text} lines={40} prose />
            </div>
          </Fold>
        </article>
      );
    case 'restart':
      return (
        <article className="transcript-note stack" aria-label="Settings">
          {row.cause !== 'change' && (
            <p className="transcript-rule">{row.cause === 'fork' ? 'Forked here' : 'Resumed'}</p>
          )}
          <SettingsNote trace={trace} seq={row.seq} />
        </article>
      );
    case 'stop': {
      const { status, problem } = row.end;
      return (
        <article className="transcript-note" aria-label="End of the run">
          <Callout tone={STATUSES[status].tone}>
            <TextBlock
              text={
                problem?.message ??
                (status === 'error' ? 'The run failed.' : `The run was ${status}.`)
              }
              lines={6}
              prose
            />
          </Callout>
        </article>
      );
    }
  }
}
