import { FlaskConical, Pencil, Settings2 } from 'lucide-react';
import type { Explained } from '../../shared/findings/explain.ts';
import { kindOf } from '../../shared/findings/registry.ts';
import type { Step } from '../../shared/trace/step.ts';
import { useStepEvents } from '../data/trace-queries.ts';
import { ForkButton } from '../debug/fork-button.tsx';
import { modelCallOf } from '../inspector/model-call-of.ts';
import type { StepViewProps } from '../inspector/step-view.ts';
import { navigate } from '../state/view.ts';
import { openTrial } from '../trials/open-trial.ts';
import { Button } from '../ui/button.tsx';

type NextStepsProps = StepViewProps & { finding: Explained };

function DecisionSteps({
  trace,
  finding,
  modelCall,
  onEditTool,
}: NextStepsProps & { modelCall: Step }) {
  const { next } = kindOf(finding.code);
  const { data } = useStepEvents(trace.id, modelCall, ['model.context']);
  const tool = data?.[0]?.tools.find(({ name }) => name === finding.tool);
  const start = {
    traceId: trace.id,
    step: modelCall.id,
    tool: tool?.origin?.editKey ?? tool?.name,
  };
  return (
    <>
      {next.includes('edit') && tool && (
        <Button icon={Pencil} onClick={() => onEditTool?.(tool)}>
          <span className="truncate">Edit {tool.name}</span>
        </Button>
      )}
      {next.includes('try') && data?.[0] && (
        <Button icon={FlaskConical} onClick={() => openTrial(start)}>
          Try an edit
        </Button>
      )}
    </>
  );
}

/** What can be done about a finding. A page that can only show a trace has no `onEditTool`. */
export function NextSteps(props: NextStepsProps) {
  const { trace, steps, step, finding, onEditTool } = props;
  const { next } = kindOf(finding.code);
  const { agentPath } = trace;
  const modelCall = modelCallOf(step, steps);
  if (!onEditTool) return null;
  return (
    <div className="finding-actions">
      {modelCall && (next.includes('edit') || next.includes('try')) && (
        <DecisionSteps {...props} modelCall={modelCall} />
      )}
      {next.includes('fork') && modelCall && <ForkButton traceId={trace.id} step={step.id} />}
      {next.includes('agent') && agentPath !== null && (
        <Button icon={Settings2} onClick={() => navigate({ page: 'agents', agent: agentPath })}>
          Agent settings
        </Button>
      )}
    </div>
  );
}
