import { useMemo, useState } from 'react';
import type { FormatId, ModelSettings, ToolEdit } from '../../shared/agent/agent.ts';
import { applyEdit, trimEdit } from '../../shared/agent/apply-edit.ts';
import { offerTools, qualifiedName } from '../../shared/agent/offer-tools.ts';
import { relist } from '../../shared/capture/relist.ts';
import type { OfferedTool, ServerTool, ToolDefinition } from '../../shared/trace/tool.ts';
import { formatOn } from '../../shared/wire/tool-forms.ts';
import { FORMAT_CHOICES } from '../agents/format-choices.ts';
import { JsonText } from '../content/json-text.tsx';
import { TextBlock } from '../content/text-block.tsx';
import { LintPanel } from '../lint/lint-panel.tsx';
import { useLint } from '../lint/use-lint.ts';
import { CopyButton } from '../ui/button.tsx';
import { Section } from '../ui/display.tsx';
import { Checkbox } from '../ui/fields.tsx';
import { Segmented } from '../ui/tabs.tsx';
import { EditChanges, type DiffView } from './edit-changes.tsx';
import { DescriptionField, NameField, ParameterFields } from './edit-fields.tsx';
import { TokenChange } from './token-change.tsx';
import './tool-editor.css';

const SENT_LINES = 16;

export interface ToolEditorProps {
  /** As its server defines it. */
  tool: ServerTool;
  /** Holds only what differs from the server's definition. */
  edit: ToolEdit;
  onChange: (edit: ToolEdit) => void;
  /** The other tools that the model is offered, with their own edits applied. */
  neighbours: readonly ToolDefinition[];
  /** The format whose exact text shows first. */
  format: FormatId;
  /** Each API wraps a native tool in its own way. Chat Completions if it is not known. */
  api: ModelSettings['api'] | undefined;
  /** A captured text agent's own entry for the tool. An edit keeps its style. */
  listed?: OfferedTool | undefined;
  /** The diff that shows first: `words` unless told, or Monaco's `lines`. */
  diff?: DiffView;
  autoFocus?: boolean;
}

/** Empty for a hidden tool. Neighbours matter, since a name that two servers share is changed. */
function sentText(
  { tool, edit, neighbours, api = 'chat', listed, format: own }: ToolEditorProps,
  format: FormatId,
): string {
  if (edit.hidden) return '';
  const others = neighbours.map((definition) => ({ server: `not ${tool.server}`, definition }));
  const edits = { [qualifiedName(tool)]: edit };
  const [offered] = offerTools([tool, ...others], edits, formatOn(format, api));
  const keepsStyle = format === own && format !== 'tools' && offered?.name === listed?.name;
  return offered && listed && keepsStyle ? relist(listed, offered) : (offered?.sentAs ?? '');
}

function Editor(props: ToolEditorProps) {
  const { tool, edit, onChange, neighbours, diff = 'words', autoFocus = false } = props;
  const { definition } = tool;
  const [chosenFormat, setFormat] = useState<FormatId>();
  const format = chosenFormat ?? props.format;
  const edited = useMemo(() => applyEdit(definition, edit), [definition, edit]);
  const findings = useLint(edited, tool.server, neighbours).filter(
    (finding) => finding.tool === edited.name && !edit.hidden,
  );
  const sent = sentText(props, format);
  const change = (fields: ToolEdit) => onChange(trimEdit(definition, { ...edit, ...fields }));
  const field = { definition, edit, change };
  return (
    <div className="tool-editor">
      <div className="tool-editor-column">
        <DescriptionField
          {...field}
          findings={findings}
          autoFocus={autoFocus}
          note={<TokenChange before={sentText({ ...props, edit: {} }, format)} after={sent} />}
        />
        {!edit.hidden && <LintPanel findings={findings} />}
        <ParameterFields {...field} />
        <NameField {...field} taken={neighbours.some(({ name }) => name === edit.name)} />
        <Checkbox
          label="Hide this tool from the model"
          checked={edit.hidden ?? false}
          onChange={(hidden) => change({ hidden })}
        />
      </div>
      <div className="tool-editor-column">
        <EditChanges definition={definition} edit={edit} firstView={diff} />
        <Section
          title="What the model gets"
          actions={
            <Segmented
              label="Format"
              choices={FORMAT_CHOICES}
              value={format}
              onChange={setFormat}
            />
          }
        >
          {edit.hidden ? (
            <p className="well absent">Nothing: the tool is hidden.</p>
          ) : (
            <div className="well copyable">
              {format === 'tools' ? (
                <JsonText text={sent} lines={SENT_LINES} />
              ) : (
                <TextBlock text={sent} lines={SENT_LINES} />
              )}
              <CopyButton floating="corner" text={sent} label="Copy the exact text" />
            </div>
          )}
        </Section>
      </div>
    </div>
  );
}

/** Two columns where there is room. Each tool gets an editor, and so an undo history, of its own. */
export function ToolEditor(props: ToolEditorProps) {
  return <Editor key={qualifiedName(props.tool)} {...props} />;
}
