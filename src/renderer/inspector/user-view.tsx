import { textOf } from '../../shared/trace/message.ts';
import { Parts } from '../content/parts.tsx';
import { StepChangeNote } from '../debug/change-notes.tsx';
import { useChangedEventsAt } from '../debug/use-changed-events.ts';
import { CopyButton } from '../ui/button.tsx';
import { Pending, Section } from '../ui/display.tsx';
import { AgentSettings } from './agent-settings.tsx';
import { Panel } from './panel.tsx';
import type { StepViewProps } from './step-view.ts';

export function UserView({ trace, step }: StepViewProps) {
  const { data, error } = useChangedEventsAt(trace.id, step, ['user.message']);
  const parts = data?.[0]?.message.parts;
  if (!parts) return <Pending error={error} />;
  return (
    <div className="untabbed">
      <Panel>
        <Section
          title="Message"
          actions={<CopyButton text={textOf(parts)} label="Copy the message" />}
        >
          <div className="well">
            <Parts parts={parts} lines={20} prose />
          </div>
        </Section>
        <StepChangeNote traceId={trace.id} step={step} kind="message" />
        <AgentSettings trace={trace} beforeSeq={step.firstSeq} />
      </Panel>
    </div>
  );
}
