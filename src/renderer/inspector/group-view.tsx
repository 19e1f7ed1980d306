import { useMemo } from 'react';
import { Paged } from '../content/fold.tsx';
import { TextBlock } from '../content/text-block.tsx';
import { useStepEvents } from '../data/trace-queries.ts';
import { Callout, Section } from '../ui/display.tsx';
import { AttributesSection } from './attributes.tsx';
import { Panel, StepLink } from './panel.tsx';
import type { StepViewProps } from './step-view.ts';

export function GroupView({ trace, steps, step }: StepViewProps) {
  const error = useStepEvents(trace.id, step, ['group.ended']).data?.[0]?.error;
  const inside = useMemo(() => steps.filter(({ group }) => group === step.id), [steps, step.id]);
  return (
    <div className="untabbed">
      <Panel>
        {error && (
          <Callout tone="failure">
            <TextBlock text={error} lines={8} prose />
          </Callout>
        )}
        <Section title="Inside">
          {inside.length === 0 && <p className="absent">No other step</p>}
          <Paged items={inside} pageSize={8}>
            {(each) => <StepLink key={each.id} step={each} steps={steps} />}
          </Paged>
        </Section>
        <AttributesSection traceId={trace.id} step={step} />
      </Panel>
    </div>
  );
}
