import { useMemo, useState } from 'react';
import type { Edits, FormatId, ModelSettings, ToolEdit } from '../../../shared/agent/agent.ts';
import { isEmptyEdit, trimEdit } from '../../../shared/agent/apply-edit.ts';
import { editOf, neighboursOf, qualifiedName } from '../../../shared/agent/offer-tools.ts';
import type { ServerTool } from '../../../shared/trace/tool.ts';
import { ToolEditor } from '../../edits/tool-editor.tsx';
import { Select } from '../../ui/fields.tsx';
import { typedFor, withTyped, type Drafting } from '../draft.ts';
import { editedTools, withToolEdit } from '../tool-edits.ts';

interface ToolsEditorProps extends Drafting {
  tools: readonly ServerTool[];
  /** Those in force. */
  edits: Edits | undefined;
  format: FormatId;
  api: ModelSettings['api'];
  /** The one to show first. */
  first: ServerTool | null | undefined;
}

const NO_EDITS: Edits = {};

export function ToolsEditor({ draft, onChange, tools, format, first, ...props }: ToolsEditorProps) {
  const before = props.edits ?? NO_EDITS;
  const edits = typedFor(draft, 'edits')?.edits ?? before;
  const changed = editedTools(tools, before, edits);
  const opening = changed[0] ?? first;
  const [chosen, setChosen] = useState(opening && qualifiedName(opening));
  const tool = tools.find((each) => qualifiedName(each) === chosen) ?? tools[0];
  const shown = useMemo(() => {
    if (!tool) return null;
    const neighbours = neighboursOf(tool, tools, edits);
    return { tool, edit: trimEdit(tool.definition, editOf(tool, edits)), neighbours };
  }, [tool, tools, edits]);
  if (!shown) return <p className="absent">No tool had been listed by this step.</p>;

  const change = (edit: ToolEdit) => {
    const next = withToolEdit(tools, edits, shown.tool, edit);
    const isOriginal = editedTools(tools, before, next).length === 0;
    onChange(withTyped(draft, { kind: 'edits', edits: next }, isOriginal));
  };
  const hasSeveralServers = tools.some(({ server }) => server !== shown.tool.server);
  const choices = tools.map((each) => {
    const edited = !isEmptyEdit(editOf(each, edits)) && 'edited';
    const notes = [hasSeveralServers && each.server, changed.includes(each) ? 'changed' : edited];
    const label = [each.definition.name, ...notes].filter(Boolean).join(' · ');
    return { value: qualifiedName(each), label };
  });
  return (
    <>
      <Select
        aria-label="Tool to edit"
        choices={choices}
        value={qualifiedName(shown.tool)}
        onChange={setChosen}
      />
      <ToolEditor {...shown} format={format} api={props.api} onChange={change} />
    </>
  );
}
