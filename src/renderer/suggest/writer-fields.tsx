import { modelLabel, type Agent, type ModelSettings } from '../../shared/agent/agent.ts';
import type { Arm } from '../../shared/experiment/plan.ts';
import { whyCannotWrite } from '../../shared/suggestion/task.ts';
import type { UsableAgent } from '../agents/agent-queries.ts';
import { AgentSelect } from '../agents/agent-select.tsx';
import { ModelFields } from '../agents/model-fields.tsx';
import { modelProblems } from '../agents/model-settings.ts';
import { Section } from '../ui/display.tsx';
import { FieldError } from '../ui/fields.tsx';
import { Segmented } from '../ui/tabs.tsx';

const SOURCES = [
  { value: 'own', label: "This suite's model" },
  { value: 'agent', label: "Another agent's" },
  { value: 'typed', label: 'Another model' },
] as const;

const NO_MODEL: ModelSettings = { api: 'chat' };

export interface WriterChoice {
  source: (typeof SOURCES)[number]['value'];
  agent?: UsableAgent;
  typed?: ModelSettings;
}

type Writer = Pick<Agent, 'model' | 'timeouts'>;

function chosenWriter({ source, agent, typed }: WriterChoice, own: Arm): Writer | undefined {
  if (source === 'own') return { model: own.model, timeouts: { modelSeconds: own.timeoutSeconds } };
  if (source === 'typed') return { model: typed ?? NO_MODEL };
  return agent && { model: agent.agent.model, timeouts: agent.agent.timeouts };
}

/** Undefined until the choice is a model that can write. */
export function usableWriter(choice: WriterChoice, own: Arm): Writer | undefined {
  const writer = chosenWriter(choice, own);
  if (!writer || whyCannotWrite(writer.model)) return undefined;
  return Object.keys(modelProblems(writer.model)).length === 0 ? writer : undefined;
}

interface WriterFieldsProps {
  own: Arm;
  value: WriterChoice;
  onChange: (value: WriterChoice) => void;
  showErrors: boolean;
}

export function WriterFields({ own, value, onChange, showErrors }: WriterFieldsProps) {
  const model = chosenWriter(value, own)?.model;
  const unchosen = showErrors ? 'Choose an agent.' : null;
  const problem = model ? whyCannotWrite(model) : unchosen;
  return (
    <Section title="Writer">
      <div className="suggest-writer row">
        <Segmented
          label="Where the writer's model comes from"
          choices={SOURCES}
          value={value.source}
          onChange={(source) => onChange({ ...value, source })}
        />
        {value.source === 'agent' && (
          <AgentSelect
            value={value.agent?.path ?? null}
            onChange={(_path, agent) => onChange({ ...value, agent })}
          />
        )}
      </div>
      {value.source === 'typed' && (
        <ModelFields
          value={value.typed ?? NO_MODEL}
          onChange={(typed) => onChange({ ...value, typed })}
          showErrors={showErrors}
        />
      )}
      {problem && <FieldError>{problem}</FieldError>}
      {!problem && model?.name && (
        <p className="field-hint">
          {modelLabel(model)} will read the tools and the prompts of the search cases.
        </p>
      )}
    </Section>
  );
}
