import { eventsOfType } from '../../shared/trace/event.ts';
import { approvalLabel } from '../../shared/trace/labels.ts';
import { stepById } from '../../shared/trace/step-index.ts';
import { isOpen } from '../../shared/trace/step.ts';
import { useStepAt, useStepEventsAt } from '../content/at-playhead.ts';
import { StepChangeNote } from '../debug/change-notes.tsx';
import { useChangedEventsAt } from '../debug/use-changed-events.ts';
import { MayHaveRun } from '../runs/approvals.tsx';
import { Callout, Pending, Section } from '../ui/display.tsx';
import { Facts } from '../ui/facts.tsx';
import { ToolSummary } from './offered-tool.tsx';
import { Panel, StepLink } from './panel.tsx';
import type { StepViewProps } from './step-view.ts';
import { ArgumentsSection } from './tool-view.tsx';

const REASONS = {
  'not-read-only': 'The tool is not marked read-only.',
  'server-always-asks': 'Its server is set to always ask.',
  'run-always-asks': 'This run asks before every call.',
  'outcome-unknown': 'Its outcome is unknown, and it is not marked as safe to repeat.',
};

function AskedCall({ trace, steps, step }: Omit<StepViewProps, 'onEditTool'>) {
  const { data, error } = useChangedEventsAt(trace.id, step, ['tool.requested']);
  const now = useStepAt(step);
  const call = data?.[0];
  if (!call) return <Pending error={error} />;
  return (
    <>
      <ArgumentsSection title="Arguments" call={call} />
      {now && <StepChangeNote traceId={trace.id} step={now} kind="arguments" />}
      <Section title="The call">
        <StepLink step={step} steps={steps} />
        {call.tool && (
          <div className="well stack">
            <ToolSummary tool={call.tool} />
          </div>
        )}
      </Section>
    </>
  );
}

export function ApprovalView({ trace, steps, step }: StepViewProps) {
  const { data, error } = useStepEventsAt(trace.id, step, [
    'approval.requested',
    'approval.answered',
  ]);
  const [asked] = eventsOfType(data ?? [], 'approval.requested');
  const [answered] = eventsOfType(data ?? [], 'approval.answered');
  const call = stepById(steps, step.parent);
  if (!asked) return <Pending error={error} />;
  const unanswered = isOpen(step) ? 'None yet' : `None: the run was ${step.status}`;
  return (
    <div className="untabbed">
      <Panel>
        {asked.reason === 'outcome-unknown' && <MayHaveRun />}
        {asked.destructive && (
          <Callout tone="warning">This tool may delete or overwrite data.</Callout>
        )}
        <Facts
          facts={[
            ['Asked', step.label],
            ['Why', REASONS[asked.reason]],
            ['Answer', answered ? approvalLabel(answered) : unanswered],
          ]}
        />
        {call && <AskedCall trace={trace} steps={steps} step={call} />}
      </Panel>
    </div>
  );
}
