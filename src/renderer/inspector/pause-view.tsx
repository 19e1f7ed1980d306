import { eventsOfType } from '../../shared/trace/event.ts';
import { stepById } from '../../shared/trace/step-index.ts';
import { isOpen } from '../../shared/trace/step.ts';
import { useStepEventsAt } from '../content/at-playhead.ts';
import { PausePanel } from '../debug/pause-panel.tsx';
import { SettingsNote } from '../debug/settings-note.tsx';
import { openPause } from '../playback/step-tree.ts';
import { useRunsHere } from '../runs/use-runs-here.ts';
import { Pending, Section } from '../ui/display.tsx';
import { Facts } from '../ui/facts.tsx';
import { Panel, StepLink } from './panel.tsx';
import type { StepViewProps } from './step-view.ts';

const ACTIONS = {
  continue: 'Continued',
  step: 'Stepped',
  'next-model': 'Went to the next model call',
};

export function PauseView({ trace, steps, step }: StepViewProps) {
  const runsHere = useRunsHere(trace);
  const { data, error } = useStepEventsAt(trace.id, step, [
    'pause.started',
    'pause.ended',
    'step.changed',
  ]);
  const [pause] = eventsOfType(data ?? [], 'pause.started');
  if (!data || !pause) return <Pending error={error} />;
  if (runsHere && openPause(steps)?.id === step.id) {
    return <PausePanel traceId={trace.id} pause={pause} />;
  }

  const [ended] = eventsOfType(data, 'pause.ended');
  const [settings] = eventsOfType(data, 'step.changed');
  const held = stepById(steps, step.parent);
  const wasMadeHere = ({ at }: { at: number | null }) =>
    at !== null && at >= (pause.at ?? Infinity) && at <= (ended?.at ?? -Infinity);
  const changed = steps.filter(({ id, changes }) => id !== step.id && changes?.some(wasMadeHere));
  const unended = isOpen(step) ? null : `The run was ${step.status}`;
  return (
    <div className="untabbed">
      <Panel>
        <Facts
          facts={[
            ['Why', pause.reason],
            ['Then', ended ? ACTIONS[ended.action] : unended],
          ]}
        />
        {settings && <SettingsNote trace={trace} seq={settings.seq} />}
        {changed.length > 0 && (
          <Section title="Changed here">
            {changed.map((each) => (
              <StepLink key={each.id} step={each} steps={steps} />
            ))}
          </Section>
        )}
        {held && !changed.includes(held) && (
          <Section title="The call">
            <StepLink step={held} steps={steps} />
          </Section>
        )}
      </Panel>
    </div>
  );
}
