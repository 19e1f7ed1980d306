import { Undo2 } from 'lucide-react';
import { formatIdSchema, formatOf, type FormatId } from '../../shared/agent/agent.ts';
import { FORMATS } from '../../shared/formats/registry.ts';
import { TEMPLATE_PLACEHOLDERS, templateProblems } from '../../shared/formats/template.ts';
import { CodeEditor } from '../editor/editor.tsx';
import { Button } from '../ui/button.tsx';
import { Badge, Callout } from '../ui/display.tsx';
import { Field, RadioCards, TextArea } from '../ui/fields.tsx';
import type { AgentDraft } from './agent-draft.ts';
import { FORMAT_CHOICES, FORMAT_NAMES } from './format-choices.ts';
import { FormatComparison } from './format-comparison.tsx';
import { ModelCheck } from './model-check.tsx';

const SYSTEM_ROWS = { least: 3, most: 14 };

interface TemplateFieldProps {
  standard: string;
  value: string | undefined;
  onChange: (template: string | undefined) => void;
}

function TemplateField({ standard, value, onChange }: TemplateFieldProps) {
  return (
    <div className="field">
      <div className="agent-template-head row">
        <span className="field-label">Template</span>
        {value !== undefined && <Badge tone="accent">Edited</Badge>}
        <span className="spacer" />
        <Button
          variant="quiet"
          icon={Undo2}
          disabled={value === undefined}
          onClick={() => onChange(undefined)}
        >
          Reset to default
        </Button>
      </div>
      <div className="agent-template">
        <CodeEditor
          label="Template"
          language="plaintext"
          value={value ?? standard}
          onChange={(text) => onChange(text === standard ? undefined : text)}
        />
      </div>
      {TEMPLATE_PLACEHOLDERS.map(({ name, meaning }) => (
        <p key={name} className="field-hint">
          <code>{name}</code> {meaning}
        </p>
      ))}
      {templateProblems(value ?? standard).map((problem) => (
        <Callout key={problem} tone="warning">
          {problem}
        </Callout>
      ))}
    </div>
  );
}

interface PromptFieldsProps {
  draft: AgentDraft;
  onChange: (parts: Partial<AgentDraft>) => void;
}

export function PromptFields({ draft: { base, fields, templates }, onChange }: PromptFieldsProps) {
  const format = formatOf(fields);
  const standard = FORMATS[format].defaultTemplate;
  const leftBehind = formatIdSchema.options.filter(
    (other) => other !== format && templates[other] !== undefined,
  );
  const lines = fields.system?.split('\n').length ?? 0;
  const chooseFormat = (chosen: FormatId) =>
    onChange({ fields: { ...fields, format: chosen === formatOf(base) ? base.format : chosen } });
  return (
    <>
      <Field label="System prompt">
        {(control) => (
          <TextArea
            {...control}
            placeholder="None"
            rows={Math.min(SYSTEM_ROWS.most, Math.max(SYSTEM_ROWS.least, lines))}
            value={fields.system ?? ''}
            onChange={(system) => onChange({ fields: { ...fields, system: system || undefined } })}
          />
        )}
      </Field>
      <div className="field">
        <span className="field-label">Format</span>
        <RadioCards
          label="Format"
          choices={FORMAT_CHOICES}
          value={format}
          onChange={chooseFormat}
        />
      </div>
      <FormatComparison chosen={format} />
      <ModelCheck
        key={JSON.stringify(fields.model)}
        model={fields.model}
        timeouts={fields.timeouts}
        chosen={format}
        onChoose={chooseFormat}
      />
      {leftBehind.map((other) => (
        <Callout key={other} tone="warning">
          Saving in this format drops the template that you wrote for {FORMAT_NAMES[other]}.
        </Callout>
      ))}
      {standard !== null && (
        <TemplateField
          standard={standard}
          value={templates[format]}
          onChange={(template) => onChange({ templates: { ...templates, [format]: template } })}
        />
      )}
    </>
  );
}
