import { answerLabel } from '../../shared/asks/labels.ts';
import { formatCount, formatDuration } from '../../shared/text.ts';
import { eventsOfType, type EventOf } from '../../shared/trace/event.ts';
import { isOpen } from '../../shared/trace/step.ts';
import { useStepEventsAt } from '../content/at-playhead.ts';
import { JsonTree } from '../content/json-tree.tsx';
import { SchemaTree } from '../content/schema-tree.tsx';
import { TextBlock } from '../content/text-block.tsx';
import { Panel, StepLink } from '../inspector/panel.tsx';
import type { StepViewProps } from '../inspector/step-view.ts';
import { Callout, Pending, Section } from '../ui/display.tsx';
import { Facts } from '../ui/facts.tsx';
import { QuestionText } from './question-parts.tsx';

const TYPES = ['question.asked', 'question.answered', 'question.sampled'] as const;

function Reply({ sampled, since }: { sampled: EventOf<'question.sampled'>; since: number | null }) {
  const { text, error, usage, at } = sampled;
  const tokens =
    usage && `${formatCount(usage.inputTokens)} in, ${formatCount(usage.outputTokens)} out`;
  return (
    <Section title="The model's reply">
      <div className="well" data-failed={error !== null}>
        <TextBlock text={error ?? text ?? ''} prose />
      </div>
      <Facts
        facts={[
          ['Time', at === null || since === null ? null : formatDuration(at - since)],
          [usage?.estimated ? 'Tokens, estimated' : 'Tokens', tokens],
        ]}
      />
    </Section>
  );
}

export function QuestionView({ trace, steps, step }: StepViewProps) {
  const { data = [], error } = useStepEventsAt(trace.id, step, TYPES);
  const [asked] = eventsOfType(data, 'question.asked');
  const [answered] = eventsOfType(data, 'question.answered');
  const [sampled] = eventsOfType(data, 'question.sampled');
  const call = steps.find(({ id }) => id === step.parent);
  if (!asked) return <Pending error={error} />;
  const { question } = asked;
  const unanswered = isOpen(step) ? 'None yet' : `None: the run was ${step.status}`;
  return (
    <div className="untabbed">
      <Panel>
        <Section title="What the server asked">
          <div className="question-record stack">
            <QuestionText question={question} />
          </div>
          {question.kind === 'form' && (
            <div className="well schema-of-form">
              <SchemaTree schema={question.schema} openLevels={1} />
            </div>
          )}
        </Section>
        <Section title="Answer">
          {answered?.content ? (
            <div className="well">
              <JsonTree value={answered.content} />
            </div>
          ) : (
            <p>{answered ? answerLabel(answered) : unanswered}</p>
          )}
        </Section>
        {sampled && <Reply sampled={sampled} since={answered?.at ?? null} />}
        {call && (
          <Section title="The call">
            <StepLink step={call} steps={steps} />
            {asked.isParentGuessed && (
              <Callout>
                Several calls were running on this server, and it did not say which one asked.
              </Callout>
            )}
          </Section>
        )}
      </Panel>
    </div>
  );
}
