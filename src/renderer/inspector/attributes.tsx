import { plural } from '../../shared/text.ts';
import type { Step } from '../../shared/trace/step.ts';
import { Fold } from '../content/fold.tsx';
import { JsonTree } from '../content/json-tree.tsx';
import { useStepEvents } from '../data/trace-queries.ts';
import { CopyButton } from '../ui/button.tsx';
import { Section } from '../ui/display.tsx';
import './attributes.css';

interface AttributesProps {
  traceId: string;
  step: Step;
}

function useAttributes({ traceId, step }: AttributesProps) {
  const { data = [] } = useStepEvents(traceId, step, ['step.described']);
  const entries = data.flatMap(({ attributes }) => Object.entries(attributes));
  return entries.length > 0 ? Object.fromEntries(entries) : null;
}

export function AttributesSection(props: AttributesProps) {
  const attributes = useAttributes(props);
  if (!attributes) return null;
  const copy = (
    <CopyButton text={() => JSON.stringify(attributes, null, 2)} label="Copy the attributes" />
  );
  return (
    <Section title="Attributes" actions={copy}>
      <div className="well">
        <JsonTree value={attributes} />
      </div>
    </Section>
  );
}

/** What a captured source said of a step, under the step's own view. */
export function AttributesDrawer(props: AttributesProps) {
  const attributes = useAttributes(props);
  if (!attributes) return null;
  return (
    <div className="attributes-drawer">
      <Fold summary={plural(Object.keys(attributes).length, 'attribute')}>
        <JsonTree value={attributes} />
      </Fold>
    </div>
  );
}
