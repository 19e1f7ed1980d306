import { textOf } from '../../shared/trace/message.ts';
import type { Step } from '../../shared/trace/step.ts';
import type { TraceSummary } from '../../shared/trace/summary.ts';
import { QuestionCard } from '../asks/question-card.tsx';
import { Attachments } from '../content/attachments.tsx';
import { TextButton } from '../content/fold.tsx';
import { Parts } from '../content/parts.tsx';
import { StructuredResult, useResultTree } from '../content/structured-result.tsx';
import { NoResult } from '../content/tool-call.tsx';
import { useStepEvents, useSteps } from '../data/trace-queries.ts';
import { StatusLabel } from '../inspector/panel.tsx';
import { heldBy } from '../inspector/use-state-at.ts';
import { statusOf } from '../playback/step-tree.ts';
import { navigate } from '../state/view.ts';
import { CopyButton } from '../ui/button.tsx';
import { Callout, Pending, SEVERITY_TONES } from '../ui/display.tsx';
import { formatCallTime } from './figures.ts';
import { Traceback } from '../tool-files/traceback.tsx';

const NOT_IN_THE_RESULT = ['output-mismatch', 'needs-legacy', 'withheld-variable'];
const RESULT_LINES = 24;

function StepResult({ traceId, step }: { traceId: string; step: Step }) {
  const { data, error } = useStepEvents(traceId, step, ['tool.ended']);
  const result = data?.[0]?.result;
  const tree = useResultTree(result);
  if (error) return <Pending error={error} />;
  return (
    <>
      <div className="call-status row">
        <output>
          <StatusLabel status={statusOf(step)} />
        </output>
        <span className="faint numeric">{formatCallTime(step)}</span>
        <code className="faint truncate spacer">{step.label}</code>
        <TextButton onClick={() => navigate({ trace: traceId, step: step.id })}>
          Open the trace
        </TextButton>
      </div>
      <div className="well copyable" data-failed={step.status === 'error'}>
        {result ? <Parts parts={result.content} lines={RESULT_LINES} /> : <NoResult step={step} />}
        {result && (
          <CopyButton floating="corner" text={textOf(result.content)} label="Copy the result" />
        )}
      </div>
      {step.findings
        .filter(({ code }) => NOT_IN_THE_RESULT.includes(code))
        .map(({ severity, message }) => (
          <Callout key={message} tone={SEVERITY_TONES[severity]}>
            {message}
          </Callout>
        ))}
      <Attachments list={result?.attachments} />
      <StructuredResult tree={tree} />
      <Traceback text={result?.traceback} />
    </>
  );
}

export function CallResult({ trace }: { trace: TraceSummary }) {
  const { data: steps, error } = useSteps(trace);
  const step = steps?.find(({ kind }) => kind === 'tool');
  if (!steps || !step) return <Pending error={error} />;
  const questions = steps.filter(({ asks, status }) => asks && status === 'waiting');
  return (
    <>
      {questions.map((question) => (
        <QuestionCard key={question.id} traceId={trace.id} step={question} runsHere />
      ))}
      <StepResult traceId={trace.id} step={heldBy(step, questions)} />
    </>
  );
}
