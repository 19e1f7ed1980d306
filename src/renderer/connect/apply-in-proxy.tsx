import { Check, Waypoints } from 'lucide-react';
import { trimEdit } from '../../shared/agent/apply-edit.ts';
import { editOf } from '../../shared/agent/offer-tools.ts';
import type { Arm, Plan } from '../../shared/experiment/plan.ts';
import { flightEditsOf, type FlightEdit } from '../../shared/proxy/settings.ts';
import { useTrace } from '../data/trace-queries.ts';
import { Button } from '../ui/button.tsx';
import { useProxyState, useSwitch } from './proxy-state.ts';

interface ApplyInProxyProps {
  traceId: string;
  plan: Plan;
  arm: Arm;
  isProven: boolean;
}

/** The trial began from what the model saw, which may have had the earlier edit in it. */
function over(earlier: FlightEdit | undefined, edit: FlightEdit): FlightEdit {
  const parameters = new Map([...(earlier?.parameters ?? []), ...edit.parameters]);
  return { ...earlier, ...edit, parameters: [...parameters] };
}

/** Sends an arm's descriptions to the proxy, if that is where the trial's trace came from. */
export function ApplyInProxy({ traceId, plan, arm, isProven }: ApplyInProxyProps) {
  const { data: trace } = useTrace(traceId);
  const { data: state } = useProxyState();
  const flip = useSwitch();
  const tried = plan.tools.map(
    (tool) => [tool.definition.name, trimEdit(tool.definition, editOf(tool, arm.edits))] as const,
  );
  const own = flightEditsOf(Object.fromEntries(tried));
  if (trace?.capture?.via !== 'proxy' || !state || own.length === 0) return null;

  const present = (edit: FlightEdit) => state.edits.find(({ tool }) => tool === edit.tool);
  const wanted = own.map((edit) => over(present(edit), edit));
  const others = state.edits.filter(({ tool }) => !own.some((edit) => edit.tool === tool));
  const isApplied =
    state.appliesEdits &&
    wanted.every((edit) => JSON.stringify(edit) === JSON.stringify(present(edit)));
  return (
    <>
      {isApplied ? (
        <span className="edit-saved row" data-tone="success">
          <Check aria-hidden />
          The proxy applies this edit. Run your agent again.
        </span>
      ) : (
        <Button
          variant={isProven ? 'primary' : 'default'}
          icon={Waypoints}
          busy={flip.isPending}
          onClick={() => flip.mutate({ edits: [...others, ...wanted], appliesEdits: true })}
        >
          Apply in the proxy
        </Button>
      )}
      {tried.some(([, { name, hidden }]) => name || hidden) && (
        <p className="field-hint">
          The proxy changes only descriptions. It renames and hides no tool.
        </p>
      )}
    </>
  );
}
