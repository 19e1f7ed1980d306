import { Columns3, Plus, Trash2 } from 'lucide-react';
import { Fragment, useState } from 'react';
import { MAX_ARMS, type Plan } from '../../shared/experiment/plan.ts';
import { AgentSelect } from '../agents/agent-select.tsx';
import { FORMAT_CHOICES } from '../agents/format-choices.ts';
import { ModelFields } from '../agents/model-fields.tsx';
import { WordDiff } from '../edits/word-diff.tsx';
import { armDifferences, type Aspect } from '../experiments/differences.ts';
import { Button, IconButton } from '../ui/button.tsx';
import { Callout, Section } from '../ui/display.tsx';
import { RadioCards, TextArea } from '../ui/fields.tsx';
import { Tabs } from '../ui/tabs.tsx';
import { ArmLetter } from './arm-letter.tsx';
import { BaselineSettings } from './baseline-settings.tsx';
import { awaitsConsent, withEveryFormat, type Variant } from './draft.ts';
import type { DraftProps } from './use-draft.ts';
import { VariantTools, type VariantProps } from './variant-tools.tsx';

const ASPECTS = [
  { value: 'tools', label: 'Tools' },
  { value: 'system', label: 'System prompt' },
  { value: 'model', label: 'Model' },
  { value: 'format', label: 'Format' },
] as const;

function SystemPrompt({ frozen, variant, changeVariant }: VariantProps) {
  const before = frozen.arm.system ?? '';
  const after = variant.system ?? before;
  return (
    <>
      <Section title="System prompt">
        <TextArea
          aria-label="This arm's system prompt"
          placeholder="No system prompt"
          rows={8}
          value={after}
          onChange={(typed) => changeVariant({ system: typed === before ? undefined : typed })}
        />
      </Section>
      {after !== before && (
        <Section title="Changes from the recorded prompt">
          <div className="well">
            <WordDiff before={before} after={after} />
          </div>
        </Section>
      )}
    </>
  );
}

function Model(props: VariantProps & { showErrors: boolean }) {
  const { frozen, draft, variant, changeVariant, showErrors } = props;
  // A copy of the baseline's settings would carry an address that nobody has accepted.
  if (awaitsConsent(frozen, draft)) {
    return <Callout>First choose, above, where the baseline's requests go.</Callout>;
  }
  return (
    <>
      <div className="row wrapping">
        <span className="muted">Take the model of</span>
        <AgentSelect
          aria-label="Agent whose model this arm takes"
          value={null}
          onChange={(_path, { agent: { model } }) => changeVariant({ model })}
        />
        <span className="spacer" />
        {variant.model && (
          <Button onClick={() => changeVariant({ model: undefined })}>
            Use the baseline's model
          </Button>
        )}
      </div>
      <ModelFields
        value={variant.model ?? draft.model ?? frozen.arm.model}
        onChange={(model) => changeVariant({ model })}
        showErrors={showErrors}
      />
      {draft.temperature !== undefined && (
        <Callout>The temperature under Sampling replaces one that is set here.</Callout>
      )}
    </>
  );
}

function Format({ frozen: { arm }, variant, changeVariant }: VariantProps) {
  return (
    <>
      <RadioCards
        label="This arm's format"
        choices={FORMAT_CHOICES}
        value={variant.format ?? arm.format}
        onChange={(format) => changeVariant({ format: format === arm.format ? undefined : format })}
      />
      <p className="field-hint">
        Earlier replies in the context are reworded in the arm's format, and each arm counts its own
        parse failures.
      </p>
    </>
  );
}

interface ArmsEditorProps extends DraftProps {
  plan: Plan;
  showErrors: boolean;
}

export function ArmsEditor({ plan, showErrors, ...props }: ArmsEditorProps) {
  const { frozen, draft, change } = props;
  const { variants } = draft;
  // Counts the baseline as 0, as the plan does.
  const [picked, setPicked] = useState(1);
  const [aspect, setAspect] = useState<Aspect>('tools');
  const shown = Math.min(picked, variants.length);
  const [baseline, arm] = [plan.arms[0], plan.arms[shown]];
  if (!baseline || !arm) return null;

  const index = shown - 1;
  const variant = variants[index];
  const differences = armDifferences(baseline, arm, plan.tools);
  const everyFormat = withEveryFormat(frozen, variants);
  const own: VariantProps | undefined = variant && {
    ...props,
    variant,
    changeVariant: (fields) =>
      change({ variants: variants.with(index, { ...variant, ...fields }) }),
  };
  function showLastOf(next: Variant[]) {
    change({ variants: next });
    setPicked(next.length);
  }
  const remove = variants.length > 1 && (
    <IconButton
      icon={Trash2}
      label={`Remove the arm ${arm.label}`}
      onClick={() => change({ variants: variants.toSpliced(index, 1) })}
    />
  );
  return (
    <section className="trial-card trial-arms" aria-label="Arms">
      <header className="row wrapping">
        {plan.arms.map(({ label }, each) => (
          <Fragment key={each}>
            {each === 1 && <span className="faint">vs</span>}
            <button
              type="button"
              className="arm-chip row"
              aria-pressed={each === shown}
              onClick={() => setPicked(each)}
            >
              <ArmLetter index={each} />
              <span className="truncate">{label}</span>
            </button>
          </Fragment>
        ))}
        <span className="spacer" />
        {plan.arms.length < MAX_ARMS && (
          <Button
            variant="quiet"
            icon={Plus}
            onClick={() => showLastOf([...variants, { edits: frozen.arm.edits }])}
          >
            Add an arm
          </Button>
        )}
        {everyFormat && (
          <Button
            variant="quiet"
            icon={Columns3}
            onClick={() => {
              showLastOf(everyFormat);
              setAspect('format');
            }}
          >
            Compare the formats
          </Button>
        )}
      </header>
      {own ? (
        <Tabs
          label="What this arm changes"
          choices={ASPECTS.map((choice) => ({
            ...choice,
            count: differences.filter((each) => each.aspect === choice.value).length || undefined,
          }))}
          value={aspect}
          onChange={setAspect}
          actions={remove}
        >
          <div key={`${index} of ${variants.length}`} className="trial-aspect stack">
            {aspect === 'tools' && <VariantTools {...own} differences={differences} />}
            {aspect === 'system' && <SystemPrompt {...own} />}
            {aspect === 'model' && <Model {...own} showErrors={showErrors} />}
            {aspect === 'format' && <Format {...own} />}
          </div>
        </Tabs>
      ) : (
        <BaselineSettings {...props} />
      )}
    </section>
  );
}
