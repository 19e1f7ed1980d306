import { useStepEventsAt } from '../content/at-playhead.ts';
import { Section } from '../ui/display.tsx';
import { Panel, Pending } from './panel.tsx';
import type { StepViewProps } from './step-view.ts';

export function PauseView({ trace, step }: StepViewProps) {
  const { data, error } = useStepEventsAt(trace.id, step, ['pause.started']);
  const pause = data?.[0];
  if (!pause) return <Pending error={error} />;
  return (
    <div className="untabbed">
      <Panel>
        <Section title="Why it paused">{pause.reason}</Section>
      </Panel>
    </div>
  );
}
