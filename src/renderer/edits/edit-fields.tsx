import { Undo2 } from 'lucide-react';
import { useId, useState, type ReactNode } from 'react';
import type { ToolEdit } from '../../shared/agent/agent.ts';
import { parameterDescriptions } from '../../shared/agent/apply-edit.ts';
import { parametersOf } from '../../shared/formats/parameters.ts';
import type { LintFinding } from '../../shared/lint/finding.ts';
import type { ToolDefinition } from '../../shared/trace/tool.ts';
import { Paged } from '../content/fold.tsx';
import { CodeEditor } from '../editor/editor.tsx';
import { IconButton } from '../ui/button.tsx';
import { Section } from '../ui/display.tsx';
import { FieldError, Input, TextArea } from '../ui/fields.tsx';

const DESCRIPTION_HEIGHT = { minPx: 96, maxPx: 416 };

export interface FieldProps {
  /** The server's. */
  definition: ToolDefinition;
  edit: ToolEdit;
  change: (fields: ToolEdit) => void;
}

/** Keeps its place while there is nothing to reset, so that the first keystroke moves nothing. */
function Reset({ what, shown, onClick }: { what: string; shown: boolean; onClick: () => void }) {
  return (
    <span className="edit-reset">
      {shown && <IconButton icon={Undo2} label={`Reset ${what}`} onClick={onClick} />}
    </span>
  );
}

interface DescriptionFieldProps extends FieldProps {
  findings: readonly LintFinding[];
  autoFocus: boolean;
  /** Shown in the heading's line. */
  note: ReactNode;
}

export function DescriptionField(props: DescriptionFieldProps) {
  const { definition, edit, change, findings, autoFocus, note } = props;
  const markers = findings
    .filter(({ path }) => path.length === 1 && path[0] === 'description')
    .map(({ severity, message, fix, range }) => ({
      severity,
      message: `${message}\n${fix}`,
      range,
    }));
  const actions = (
    <>
      <Reset
        what="the description"
        shown={edit.description !== undefined}
        onClick={() => change({ description: undefined })}
      />
      {note}
    </>
  );
  return (
    <Section title="Description" actions={actions}>
      <div className="edit-box" data-editable>
        <CodeEditor
          value={edit.description ?? definition.description ?? ''}
          onChange={(description) => change({ description })}
          language="plaintext"
          label="Tool description"
          placeholder="Say what the tool does, and when to use it."
          prose
          grow={DESCRIPTION_HEIGHT}
          markers={markers}
          autoFocus={autoFocus}
        />
      </div>
    </Section>
  );
}

export function NameField({ definition, edit, change, taken }: FieldProps & { taken: boolean }) {
  // An edit cannot hold an empty name, but the field must while a new one is typed.
  const [blank, setBlank] = useState(false);
  const errorId = useId();
  const reset = (
    <Reset
      what="the name"
      shown={edit.name !== undefined}
      onClick={() => change({ name: undefined })}
    />
  );
  return (
    <Section title="Name" actions={reset}>
      <Input
        mono
        aria-label="Tool name"
        aria-invalid={taken}
        aria-describedby={taken ? errorId : undefined}
        placeholder={definition.name}
        value={edit.name ?? (blank ? '' : definition.name)}
        onChange={(typed) => {
          setBlank(typed.trim() === '');
          change({ name: typed.trimStart() });
        }}
        onBlur={() => {
          setBlank(false);
          if (edit.name !== edit.name?.trim()) change({ name: edit.name?.trim() });
        }}
      />
      {taken && (
        <FieldError id={errorId}>
          Another tool has this name, so one of the two would reach the model under a changed one.
        </FieldError>
      )}
    </Section>
  );
}

export function ParameterFields({ definition, edit, change }: FieldProps) {
  const own = parameterDescriptions(definition.inputSchema);
  const edited = new Map(Object.entries(edit.parameters ?? {}));
  const parameters = parametersOf(definition.inputSchema).filter(({ name }) => own.has(name));
  if (parameters.length === 0) return null;
  const describe = (name: string, text: string) =>
    change({ parameters: Object.fromEntries([...edited, [name, text]]) });
  return (
    <Section title="Parameters">
      <Paged items={parameters} pageSize={30}>
        {({ name, types, required }) => (
          <div key={name} className="edit-parameter">
            <div className="row">
              <code>{name}</code>
              <span className="faint spacer">
                {[types.join(' | '), required && 'required'].filter(Boolean).join(' · ')}
              </span>
              <Reset
                what={`the description of ${name}`}
                shown={edited.has(name)}
                onClick={() => describe(name, own.get(name) ?? '')}
              />
            </div>
            <TextArea
              aria-label={`Description of ${name}`}
              placeholder="No description"
              rows={2}
              value={edited.get(name) ?? own.get(name) ?? ''}
              onChange={(text) => describe(name, text)}
            />
          </div>
        )}
      </Paged>
    </Section>
  );
}
