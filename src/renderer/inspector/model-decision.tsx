import { formatDuration } from '../../shared/text.ts';
import type { Decision } from '../../shared/trace/decision.ts';
import { eventsOfType, type EventOf } from '../../shared/trace/event.ts';
import { callLabel } from '../../shared/trace/labels.ts';
import { textOf } from '../../shared/trace/message.ts';
import { childrenOf } from '../../shared/trace/step-index.ts';
import type { Step } from '../../shared/trace/step.ts';
import { Fold, Paged, TextButton } from '../content/fold.tsx';
import { Markdown } from '../content/markdown.tsx';
import { Reasoning, reasoningOf, StreamingReply } from '../content/model-reply.tsx';
import { Parts } from '../content/parts.tsx';
import { TextBlock } from '../content/text-block.tsx';
import { StepChangeNote } from '../debug/change-notes.tsx';
import { CopyButton } from '../ui/button.tsx';
import { Section } from '../ui/display.tsx';
import { Measures } from '../ui/facts.tsx';
import { Retries, StepLink } from './panel.tsx';
import { ParsedReply } from './parsed-reply.tsx';
import type { StepViewProps } from './step-view.ts';

const TITLES = { final: 'It answered', calls: 'It called', error: 'The reply could not be used' };

interface OutcomeProps {
  decision: Decision;
  step: Step;
  steps: readonly Step[];
}

function Outcome({ decision, step: { id }, steps }: OutcomeProps) {
  const callSteps = childrenOf(steps, id, 'tool');
  switch (decision.kind) {
    case 'final':
      return decision.text ? (
        <Markdown text={decision.text} lines={16} />
      ) : (
        <p className="absent">The answer is empty.</p>
      );
    case 'calls':
      return (
        <>
          {decision.text && <Markdown text={decision.text} lines={6} />}
          <Paged items={[...callSteps, ...decision.calls.slice(callSteps.length)]} pageSize={20}>
            {(call, index) =>
              'id' in call ? (
                <StepLink key={index} step={call} steps={steps} />
              ) : (
                <code key={index} className="well verbatim">
                  {callLabel(call)}
                </code>
              )
            }
          </Paged>
        </>
      );
    case 'error':
      return (
        <Fold summary="No tool ran. The model was told:" defaultOpen>
          <div className="well">
            <TextBlock text={decision.feedback} lines={6} />
          </div>
        </Fold>
      );
  }
}

function CallMeasures({ step, finishReason }: { step: Step; finishReason: string | null }) {
  const { startedAt, activeAt, usage } = step;
  const count = (tokens: number | undefined) =>
    tokens === undefined ? null : `${usage?.estimated ? '≈' : ''}${tokens.toLocaleString('en-US')}`;
  const timed = startedAt !== null && activeAt !== null;
  const measures: [string, string | null][] = [
    ['First token', timed ? formatDuration(activeAt - startedAt) : null],
    ['Tokens in', count(usage?.inputTokens)],
    ['Tokens out', count(usage?.outputTokens)],
    ['Finish', finishReason],
  ];
  if (usage?.cachedTokens) measures.push(['Cached', count(usage.cachedTokens)]);
  if (usage?.cacheWriteTokens) measures.push(['Cache write', count(usage.cacheWriteTokens)]);
  if (usage?.reasoningTokens) measures.push(['Reasoning', count(usage.reasoningTokens)]);
  return <Measures measures={measures} />;
}

interface ModelDecisionProps extends StepViewProps {
  events: readonly EventOf<'model.started' | 'model.ended' | 'step.retried'>[];
  onShowTools: () => void;
}

export function ModelDecision({ trace, steps, step, events, onShowTools }: ModelDecisionProps) {
  const [ended] = eventsOfType(events, 'model.ended');
  const textFormat = eventsOfType(events, 'model.started').some(({ format }) => format !== 'tools');
  const decision = ended?.decision;
  const unusable = decision?.kind === 'error';
  const parsed = ended && textFormat && (
    <ParsedReply text={textOf(ended.message.parts)} spans={ended.decision.spans} />
  );
  const actions = decision && !unusable && (
    <>
      <TextButton onClick={onShowTools}>
        {decision.kind === 'calls' ? 'Expected another tool?' : 'Expected a tool call?'}
      </TextButton>
      {decision.kind === 'final' && <CopyButton text={decision.text} label="Copy the answer" />}
    </>
  );
  return (
    <>
      {/* Where parsing broke matters more than what the model was told about it. */}
      {unusable && parsed}
      <Section title={decision ? TITLES[decision.kind] : 'Reply so far'} actions={actions}>
        {ended ? (
          <>
            <Reasoning text={reasoningOf(ended.message)} openIfShort />
            <Outcome decision={ended.decision} step={step} steps={steps} />
          </>
        ) : (
          <StreamingReply traceId={trace.id} step={step} verbatim={textFormat} />
        )}
        {ended && !textFormat && (
          <Fold summary="The reply, verbatim" defaultOpen={unusable}>
            <div className="well">
              <Parts parts={ended.message.parts} />
            </div>
          </Fold>
        )}
      </Section>
      <StepChangeNote traceId={trace.id} step={step} kind="reply" />
      {!unusable && parsed}
      <CallMeasures step={step} finishReason={ended?.finishReason ?? null} />
      <Retries step={step} retries={eventsOfType(events, 'step.retried')} />
    </>
  );
}
