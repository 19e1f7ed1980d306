import { FlaskConical } from 'lucide-react';
import { childrenOf } from '../../shared/trace/step-index.ts';
import type { Step } from '../../shared/trace/step.ts';
import { useStepEvents } from '../data/trace-queries.ts';
import { ForkButton } from '../debug/fork-button.tsx';
import { CopyCurlButton } from '../export/copy-curl.tsx';
import type { PaneProps } from '../state/pane.ts';
import { KeepAsTestButton } from '../suites/keep-as-test.tsx';
import { openTrial } from '../trials/open-trial.ts';
import { Button } from '../ui/button.tsx';
import { modelCallOf } from './model-call-of.ts';
import { kindLabel } from './panel.tsx';

/** What can be done with a decision: the model call's own, or the one behind a tool call. */
function DecisionActions({ trace, steps, step }: PaneProps & { step: Step }) {
  const modelCall = modelCallOf(step, steps);
  const [firstCall] = childrenOf(steps, step.id, 'tool');
  const { data } = useStepEvents(trace.id, firstCall ?? step, ['tool.requested'], {
    alone: firstCall !== undefined,
  });
  if (!modelCall) return null;
  const called = data?.[0]?.tool?.origin?.editKey ?? data?.[0]?.tool?.name;
  const tool = step.kind === 'tool' ? called : undefined;
  return (
    <>
      <Button
        icon={FlaskConical}
        title={`Samples ${kindLabel(modelCall, steps).toLowerCase()} without and with an edit. Runs no tool.`}
        onClick={() => openTrial({ traceId: trace.id, step: modelCall.id, tool })}
      >
        Try an edit
      </Button>
      <KeepAsTestButton
        key={step.id}
        traceId={trace.id}
        step={modelCall.id}
        expect={modelCall.decision === 'final' ? null : called}
      />
    </>
  );
}

export function StepActions(props: PaneProps & { step: Step }) {
  // A group is no place in a conversation, and a tap sees no model.
  if (props.step.kind === 'group' || (props.trace.capture && props.trace.modelCalls === 0))
    return null;
  return (
    <footer className="inspector-footer">
      <ForkButton traceId={props.trace.id} step={props.step.id} />
      <DecisionActions {...props} />
      <CopyCurlButton {...props} />
    </footer>
  );
}
