import { FlaskConical } from 'lucide-react';
import { SIDES, type TraceDiff } from '../../shared/compare/comparison.ts';
import { isLive } from '../../shared/trace/summary.ts';
import { openTrial } from '../trials/open-trial.ts';
import { Button } from '../ui/button.tsx';
import { Section } from '../ui/display.tsx';
import { ChangeList } from './change-list.tsx';

function MeasureEdit({ diff: { edited, before } }: { diff: TraceDiff }) {
  const [tool] = Object.keys(edited?.edits ?? {});
  if (!edited || tool === undefined) return null;
  return (
    <Button
      icon={FlaskConical}
      title="One run each can differ by chance. A trial samples this decision many times."
      onClick={() => openTrial({ traceId: before.id, ...edited, tool })}
    >
      Try this edit
    </Button>
  );
}

function whyNothing(diff: TraceDiff): string {
  const idle = SIDES.filter((side) => diff[side].modelCalls === 0);
  if (idle.some((side) => isLive(diff[side]))) return 'Waiting for the first model call…';
  if (idle.length > 0)
    return `${idle.length === 1 ? 'One run made no' : 'Neither run made a'} model call.`;
  return 'The model, its parameters, the prompts and the tools were the same.';
}

export function GoingIn({ diff }: { diff: TraceDiff }) {
  const changes = diff.changes.filter(({ direction }) => direction === 'in');
  return (
    <Section title="Going in" actions={<MeasureEdit diff={diff} />}>
      <div className="well stack">
        {changes.length === 0 && <p className="absent">{whyNothing(diff)}</p>}
        {changes.length + diff.setup.length > 0 && (
          <ChangeList diff={diff} changes={[...changes, ...diff.setup]} placed />
        )}
      </div>
    </Section>
  );
}
