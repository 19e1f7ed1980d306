import { useMutation, useQuery } from '@tanstack/react-query';
import { GitFork } from 'lucide-react';
import { useState } from 'react';
import { formatOf, type Agent } from '../../shared/agent/agent.ts';
import { lentTo } from '../../shared/capture/captured-model.ts';
import { anchorOf } from '../../shared/debug/fork-point.ts';
import type { EditableState } from '../../shared/debug/intervention.ts';
import { stepAt } from '../../shared/trace/playhead.ts';
import type { TraceSummary } from '../../shared/trace/summary.ts';
import { modelProblems } from '../agents/model-settings.ts';
import { call } from '../data/client.ts';
import { useSteps, useTrace } from '../data/trace-queries.ts';
import { AgentChooser } from '../edits/agent-chooser.tsx';
import { kindLabel } from '../inspector/panel.tsx';
import { navigate } from '../state/view.ts';
import { TraceUnavailable } from '../traces/trace-unavailable.tsx';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Callout, Pending } from '../ui/display.tsx';
import { interventionsOf, typedFor, type Draft } from './draft.ts';
import { StateEditor } from './editors/state-editor.tsx';
import { subjectOf, type Subject } from './editors/subject.ts';
import { useForkPlan, type ForkPlan } from './fork-plan.ts';
import { ForkModelFields, ForkRunFields } from './fork-settings.tsx';
import './fork-dialog.css';

/** What the fork does first. */
function openingOf(subject: Subject | undefined, draft: Draft): string {
  const isGiven = (kind: 'reply' | 'result' | 'timeout') =>
    subject && 'step' in subject && typedFor(draft, kind, subject.step);
  if (subject?.kind === 'reply') {
    return isGiven('reply')
      ? "Your reply takes the place of the model's."
      : 'The model is asked again, unless you change its reply.';
  }
  if (subject?.kind !== 'call') return 'The model is asked next.';
  return isGiven('result') || isGiven('timeout')
    ? 'What you give takes the place of this call.'
    : 'This call is made again.';
}

function canAddMessage(subject: Subject, draft: Draft): boolean {
  if (subject.kind === 'call') return false;
  // A message that is typed stays in view, though a changed reply leaves no place for it.
  const isReplyGiven = subject.kind === 'reply' && typedFor(draft, 'reply', subject.step);
  return !isReplyGiven || typedFor(draft, 'add-message') !== undefined;
}

async function fork(id: string, step: string, { draft, agent, ...choices }: ForkPlan) {
  const [problem] = Object.values(choices.model ? modelProblems(choices.model) : {});
  if (problem) throw new Error(`The model's settings are not complete. ${problem}`);
  const interventions = interventionsOf(draft);
  return call('runs.fork', { id, step, interventions, agentPath: agent?.path, ...choices });
}

function agentFor({ capture, source }: TraceSummary, recorded: Agent, chosen?: Agent): Agent {
  if (!chosen) return recorded;
  return capture && source !== 'run' ? lentTo(recorded, chosen) : chosen;
}

interface ForkFormProps {
  trace: TraceSummary;
  stepId: string;
  onClose: () => void;
}

function ForkForm({ trace, stepId, onClose }: ForkFormProps) {
  const { data: steps = [] } = useSteps(trace);
  const { plan, change, drop } = useForkPlan(trace.id, stepId);
  const [isChoosing, setChoosing] = useState(false);
  const recorded = useQuery({
    queryKey: ['fork state', trace.id, stepId],
    queryFn: () => call('runs.state', { id: trace.id, forkAt: stepId }),
    gcTime: 0,
  });
  function discard() {
    drop();
    onClose();
  }
  const start = useMutation({
    mutationFn: () => fork(trace.id, stepId, plan),
    onSuccess({ id }) {
      discard();
      navigate({ trace: id });
    },
  });

  const needsAgent = trace.source !== 'run' && trace.source !== 'proxy' && !plan.agent;
  const chooser = (needsAgent || isChoosing) && (
    <AgentChooser
      trace={trace}
      verb="Use this agent"
      onChoose={async (agent) => {
        change({ agent, model: undefined, format: undefined });
        setChoosing(false);
      }}
      onClose={needsAgent ? onClose : () => setChoosing(false)}
    />
  );
  if (needsAgent) return chooser;

  const step = steps.some(({ id }) => id === stepId) ? anchorOf(steps, stepId) : undefined;
  const state: EditableState | undefined = recorded.data && {
    ...recorded.data,
    agent: agentFor(trace, recorded.data.agent, plan.agent?.agent),
  };
  const subject = state && step && subjectOf(state, step.id, false);
  const place =
    step?.kind === 'tool'
      ? stepAt(step, null)?.label
      : step && kindLabel(step, steps).toLowerCase();
  const footer = (
    <div className="fork-footer">
      {start.error && <Callout tone="failure">{start.error.message}</Callout>}
      {trace.capture && trace.agentPath === null && !plan.agent && (
        <Callout>
          A fork cannot run your program's tools, so a new call has no result. To run it, choose an
          agent under Model and format.
        </Callout>
      )}
      <ForkRunFields plan={plan} onChange={change} />
      <div className="row">
        <Button onClick={discard}>Cancel</Button>
        <Button
          variant="primary"
          icon={GitFork}
          disabled={!subject}
          busy={start.isPending}
          onClick={() => start.mutate()}
        >
          Fork
        </Button>
      </div>
    </div>
  );
  return (
    <Dialog
      title={`Fork at ${place ?? 'this step'}`}
      description={`A new trace shares the earlier steps, whose tools do not run again. ${openingOf(subject, plan.draft)}`}
      size="wide"
      footer={footer}
      onClose={onClose}
    >
      {state && subject ? (
        <StateEditor
          autoFocus
          state={state}
          subject={subject}
          canAddMessage={canAddMessage(subject, plan.draft)}
          draft={plan.draft}
          onChange={(draft) => change({ draft })}
          model={{
            changes: [plan.agent, plan.model, plan.format].filter(Boolean).length,
            format: plan.format ?? formatOf(state.agent),
            editor: (
              <ForkModelFields
                agent={state.agent}
                plan={plan}
                showErrors={start.isError}
                onChange={change}
                onChooseAgent={() => setChoosing(true)}
              />
            ),
          }}
        />
      ) : (
        <Pending error={recorded.error} />
      )}
      {chooser}
    </Dialog>
  );
}

export function ForkDialog({
  traceId,
  ...rest
}: Omit<ForkFormProps, 'trace'> & { traceId: string }) {
  const { data: trace, error } = useTrace(traceId);
  if (trace) return <ForkForm trace={trace} {...rest} />;
  return <TraceUnavailable title="Fork" trace={trace} error={error} onClose={rest.onClose} />;
}
