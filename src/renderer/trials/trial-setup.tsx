import { useQuery } from '@tanstack/react-query';
import { ListTree } from 'lucide-react';
import { useMemo, useState } from 'react';
import { flushSync } from 'react-dom';
import type { FrozenCall } from '../../shared/experiment/plan.ts';
import type { TraceSummary } from '../../shared/trace/summary.ts';
import { AgentSelect } from '../agents/agent-select.tsx';
import { call } from '../data/client.ts';
import { useSteps, useTrace } from '../data/trace-queries.ts';
import { useDocumentTitle } from '../shell/use-document-title.ts';
import { navigate } from '../state/view.ts';
import { Button } from '../ui/button.tsx';
import { Callout, Pending } from '../ui/display.tsx';
import { Select } from '../ui/fields.tsx';
import { PageHeader } from '../ui/page-header.tsx';
import { ArmsEditor } from './arms-editor.tsx';
import { Consent } from './consent.tsx';
import { planOf, problemsOf } from './draft-plan.ts';
import { FrozenDecision } from './frozen-decision.tsx';
import { openTrial } from './open-trial.ts';
import { StartPanel } from './start-panel.tsx';
import { useDraft } from './use-draft.ts';
import './setup.css';

function CallSelect({ trace, step }: { trace: TraceSummary; step: string }) {
  const calls = useSteps(trace).data?.filter(({ kind }) => kind === 'model') ?? [];
  if (calls.length < 2) return null;
  return (
    <Select
      aria-label="Model call to freeze"
      choices={calls.map(({ id }, index) => ({
        value: id,
        label: `Model call ${index + 1} of ${calls.length}`,
      }))}
      value={step}
      onChange={(picked) => openTrial({ traceId: trace.id, step: picked })}
    />
  );
}

function ToolsLender({ onChoose }: { onChoose: (agentPath: string) => void }) {
  return (
    <Callout tone="warning">
      <div className="row wrapping">
        <span>
          <strong>This call has no tool definitions.</strong> Take the tools of
        </span>
        <AgentSelect aria-label="Agent whose tools to offer" value={null} onChange={onChoose} />
      </div>
    </Callout>
  );
}

function Setup({ frozen, onLend }: { frozen: FrozenCall; onLend: (agentPath: string) => void }) {
  const { traceId, step } = frozen;
  const trace = useTrace(traceId).data;
  const props = useDraft(frozen);
  const [triedToStart, setTriedToStart] = useState(false);
  const plan = useMemo(() => planOf(frozen, props.draft), [frozen, props.draft]);
  const problems = problemsOf(frozen, props.draft);
  function showProblems() {
    flushSync(() => setTriedToStart(true));
    document.querySelector<HTMLElement>('.trial-setup [aria-invalid="true"]')?.focus();
  }
  return (
    <div className="trial">
      <PageHeader
        title="Try an edit"
        details="Ask one decision again, many times, without and with your change."
      >
        {trace && <CallSelect trace={trace} step={step} />}
        <Button icon={ListTree} onClick={() => navigate({ trace: traceId, step })}>
          Open the trace
        </Button>
      </PageHeader>
      <div className="trial-setup">
        <div className="trial-column">
          {(frozen.needsConsent || props.draft.model) && <Consent {...props} />}
          {frozen.context.captured && frozen.tools.length === 0 && (
            <ToolsLender onChoose={onLend} />
          )}
          <FrozenDecision {...props} error={triedToStart ? problems.expect : undefined} />
          <ArmsEditor {...props} plan={plan} showErrors={triedToStart} />
        </div>
        <StartPanel
          {...props}
          plan={plan}
          problems={problems}
          showErrors={triedToStart}
          onRefused={showProblems}
        />
      </div>
    </div>
  );
}

export function TrialSetup({ traceId, step }: { traceId: string; step: string }) {
  const [toolsFrom, setToolsFrom] = useState<string>();
  const { data: frozen, error } = useQuery({
    queryKey: ['frozen-call', traceId, step, toolsFrom],
    queryFn: () => call('experiments.freeze', { traceId, step, toolsFrom }),
    // The call may not have ended yet, and its model may be read from the agent's file.
    gcTime: 0,
  });
  useDocumentTitle('Try an edit');
  return frozen ? <Setup frozen={frozen} onLend={setToolsFrom} /> : <Pending error={error} />;
}
