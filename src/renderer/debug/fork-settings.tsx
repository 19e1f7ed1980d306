import { formatOf, type Agent } from '../../shared/agent/agent.ts';
import { FORMAT_CHOICES } from '../agents/format-choices.ts';
import { ModelFields } from '../agents/model-fields.tsx';
import { TextButton } from '../content/fold.tsx';
import { APPROVE_CHOICES } from '../runs/composer-state.ts';
import { Checkbox, Field, RadioCards, Select } from '../ui/fields.tsx';
import type { ForkPlan } from './fork-plan.ts';

const RESULT_CHOICES = [
  { value: 'live', label: 'Run live' },
  { value: 'recorded', label: 'Use recorded results where they match' },
] as const;

interface PlanProps {
  plan: ForkPlan;
  onChange: (fields: Partial<ForkPlan>) => void;
}

interface ForkModelFieldsProps extends PlanProps {
  /** The settings that the fork starts from. */
  agent: Agent;
  showErrors: boolean;
  onChooseAgent: () => void;
}

export function ForkModelFields(props: ForkModelFieldsProps) {
  const { agent, plan, showErrors, onChange, onChooseAgent } = props;
  const ownFormat = formatOf(agent);
  return (
    <>
      <p className="field-hint">
        {plan.agent
          ? `The fork takes the model, prompt and servers of the agent “${plan.agent.name}”. `
          : 'The fork starts from the settings that this trace recorded. '}
        <TextButton onClick={onChooseAgent}>Choose another agent</TextButton>
      </p>
      <RadioCards
        label="Format"
        choices={FORMAT_CHOICES}
        value={plan.format ?? ownFormat}
        onChange={(format) => onChange({ format: format === ownFormat ? undefined : format })}
      />
      <ModelFields
        value={plan.model ?? agent.model}
        showErrors={showErrors}
        onChange={(model) =>
          onChange({
            model: JSON.stringify(model) === JSON.stringify(agent.model) ? undefined : model,
          })
        }
      />
    </>
  );
}

/** How the fork runs once it has begun. */
export function ForkRunFields({ plan, onChange }: PlanProps) {
  return (
    <div className="fork-run-fields">
      <Field label="Calls from here on">
        {(control) => (
          <Select
            {...control}
            title="A recorded result answers a call with the same tool and arguments. Any other call runs live."
            choices={RESULT_CHOICES}
            value={plan.useRecordedResults ? 'recorded' : 'live'}
            onChange={(picked) => onChange({ useRecordedResults: picked === 'recorded' })}
          />
        )}
      </Field>
      <Field label="Approval of live calls">
        {(control) => (
          <Select
            {...control}
            choices={APPROVE_CHOICES}
            value={plan.approve}
            onChange={(approve) => onChange({ approve })}
          />
        )}
      </Field>
      <Checkbox
        label="Start paused"
        checked={plan.paused}
        onChange={(paused) => onChange({ paused })}
      />
    </div>
  );
}
