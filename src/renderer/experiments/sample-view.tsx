import { useQuery } from '@tanstack/react-query';
import { useMemo } from 'react';
import type { Plan } from '../../shared/experiment/plan.ts';
import { questionAt } from '../../shared/experiment/question.ts';
import type { Sample, SampleReply } from '../../shared/experiment/record.ts';
import { formatDuration, plural } from '../../shared/text.ts';
import type { ToolCall } from '../../shared/trace/decision.ts';
import { textOf } from '../../shared/trace/message.ts';
import type { OfferedTool, Violation } from '../../shared/trace/tool.ts';
import { Fold, Paged } from '../content/fold.tsx';
import { formatJson } from '../content/format-json.ts';
import { JsonText } from '../content/json-text.tsx';
import { JsonTree } from '../content/json-tree.tsx';
import { Markdown } from '../content/markdown.tsx';
import { Reasoning, reasoningOf } from '../content/model-reply.tsx';
import { Parts } from '../content/parts.tsx';
import { TextBlock } from '../content/text-block.tsx';
import { call } from '../data/client.ts';
import { ParsedReply } from '../inspector/parsed-reply.tsx';
import { CopyButton } from '../ui/button.tsx';
import { Badge, Callout, Pending, Section, SEVERITY_TONES } from '../ui/display.tsx';
import { Measures } from '../ui/facts.tsx';
import './experiments.css';

interface CallProps {
  sent: ToolCall;
  violations: readonly Violation[];
  isOffered: boolean;
}

function Call({ sent, violations, isOffered }: CallProps) {
  const isInvalid = sent.arguments === null || violations.length > 0;
  return (
    <div className="well stack" data-failed={isInvalid || !isOffered}>
      <p className="row">
        <b className="spacer mono verbatim">{sent.name}</b>
        {!isOffered && <Badge tone="failure">not offered</Badge>}
        {isInvalid && <Badge tone="failure">invalid arguments</Badge>}
      </p>
      {sent.arguments === null ? (
        <>
          <JsonText text={sent.argumentsText} lines={8} />
          <p className="json-violation">
            {sent.problem ?? 'This could not be read as a JSON object.'}
          </p>
        </>
      ) : (
        <JsonTree value={sent.arguments} violations={violations} />
      )}
    </div>
  );
}

interface ReplyProps {
  reply: SampleReply;
  offered: readonly OfferedTool[];
  isTextFormat: boolean;
}

function Reply({ reply: { message, decision, violations }, offered, isTextFormat }: ReplyProps) {
  return (
    <>
      {decision.notes.map(({ severity, message: note }, index) => (
        <Callout key={index} tone={SEVERITY_TONES[severity]}>
          <TextBlock text={note} lines={3} prose />
        </Callout>
      ))}
      <Reasoning text={reasoningOf(message)} openIfShort />
      {decision.kind === 'final' && (
        <Section title="It answered">
          {decision.text ? (
            <Markdown text={decision.text} lines={12} />
          ) : (
            <p className="absent">The answer is empty.</p>
          )}
        </Section>
      )}
      {decision.kind === 'calls' && (
        <Section title="It called">
          {decision.text && !isTextFormat && <Markdown text={decision.text} lines={6} />}
          <Paged items={decision.calls} pageSize={10}>
            {(sent, index) => (
              <Call
                key={index}
                sent={sent}
                violations={violations[index] ?? []}
                isOffered={offered.some(({ name }) => name === sent.name)}
              />
            )}
          </Paged>
        </Section>
      )}
      {isTextFormat ? (
        <ParsedReply text={textOf(message.parts)} spans={decision.spans} />
      ) : (
        <Fold summary="The reply, verbatim" defaultOpen={decision.kind === 'error'}>
          <div className="well">
            <Parts parts={message.parts} />
          </div>
        </Fold>
      )}
    </>
  );
}

function ToolOrder({
  offered,
  reply,
}: Pick<ReplyProps, 'offered'> & { reply: SampleReply | null }) {
  const called = reply?.decision.kind === 'calls' ? reply.decision.calls : [];
  return (
    <Section title="Tools, in the order offered">
      {offered.length === 0 && <p className="absent">No tool was offered.</p>}
      <ol className="tool-order mono">
        {offered.map(({ name }) => (
          <li key={name} aria-current={called.some((sent) => sent.name === name)}>
            {name}
          </li>
        ))}
      </ol>
    </Section>
  );
}

function RequestBody({ body }: { body: string }) {
  const indented = useMemo(() => formatJson(body), [body]);
  return (
    <div className="well copyable">
      <JsonText text={indented} lines={60} />
      <CopyButton floating="corner" text={body} label="Copy the exact body" />
    </div>
  );
}

interface SampleViewProps {
  experimentId: string;
  plan: Plan;
  sample: Sample;
}

/** One request of a trial or suite run, and what came of it. It has no padding of its own. */
export function SampleView({ experimentId: id, plan, sample }: SampleViewProps) {
  const { data, error } = useQuery({
    queryKey: ['experiment', id, 'sample', sample.case, sample.arm, sample.repeat],
    queryFn: () =>
      call('experiments.sample', { id, case: sample.case, arm: sample.arm, repeat: sample.repeat }),
  });
  const { arm, offered } = useMemo(() => questionAt(plan, sample), [plan, sample]);
  if (!data) return <Pending error={error} />;
  const { reply, requestBody } = data;
  const { usage, retries } = sample;
  const count = (tokens: number | undefined) =>
    tokens === undefined ? null : `${usage?.estimated ? '≈' : ''}${tokens.toLocaleString('en-US')}`;
  return (
    <div className="sample-view stack">
      {reply ? (
        <Reply reply={reply} offered={offered} isTextFormat={arm.format !== 'tools'} />
      ) : (
        <Callout tone="failure">
          <b>The request failed, so it is not counted as a choice.</b>
          <TextBlock text={sample.label} lines={8} prose />
        </Callout>
      )}
      <Measures
        measures={[
          ['Time', formatDuration(sample.durationMs)],
          ['Tokens in', count(usage?.inputTokens)],
          ['Tokens out', count(usage?.outputTokens)],
          ['Finish', reply?.finishReason ?? null],
          ...(retries > 0 ? [['Sent', plural(retries + 1, 'time')] as const] : []),
        ]}
      />
      <ToolOrder offered={offered} reply={reply} />
      <Fold summary="Request body" preview={plural(requestBody.length, 'character')}>
        <RequestBody body={requestBody} />
      </Fold>
    </div>
  );
}
