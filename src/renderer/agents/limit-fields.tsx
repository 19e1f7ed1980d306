import { AGENT_DEFAULTS, agentSchema, type Agent } from '../../shared/agent/agent.ts';
import { NumberField } from '../ui/number-field.tsx';

function secondsProblem(toolSeconds: number | undefined): string | undefined {
  const { success } = agentSchema.shape.timeouts.safeParse({ toolSeconds });
  return success ? undefined : 'Give a number above 0, up to 86400.';
}

interface LimitFieldsProps {
  agent: Agent;
  onChange: (fields: Partial<Agent>) => void;
}

export function LimitFields({ agent: { maxSteps, timeouts }, onChange }: LimitFieldsProps) {
  function changeTimeouts(changed: Agent['timeouts']) {
    const next = { ...timeouts, ...changed };
    const isEmpty = Object.values(next).every((seconds) => seconds === undefined);
    onChange({ timeouts: isEmpty ? undefined : next });
  }
  const stepsFit = agentSchema.shape.maxSteps.safeParse(maxSteps).success;
  return (
    <div className="field-columns">
      <NumberField
        label="Step limit"
        hint="Model calls for one message."
        error={stepsFit ? undefined : 'Give a whole number from 1 to 10000.'}
        fallback={AGENT_DEFAULTS.maxSteps}
        value={maxSteps}
        onChange={(steps) => onChange({ maxSteps: steps })}
      />
      <NumberField
        label="Model timeout"
        hint="Seconds for one attempt."
        error={secondsProblem(timeouts?.modelSeconds)}
        fallback={AGENT_DEFAULTS.modelTimeoutSeconds}
        value={timeouts?.modelSeconds}
        onChange={(modelSeconds) => changeTimeouts({ modelSeconds })}
      />
      <NumberField
        label="Tool timeout"
        hint="Seconds without progress."
        error={secondsProblem(timeouts?.toolSeconds)}
        fallback={AGENT_DEFAULTS.toolTimeoutSeconds}
        value={timeouts?.toolSeconds}
        onChange={(toolSeconds) => changeTimeouts({ toolSeconds })}
      />
    </div>
  );
}
