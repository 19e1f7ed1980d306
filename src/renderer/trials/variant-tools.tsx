import { Pencil } from 'lucide-react';
import { useMemo } from 'react';
import { editOf, neighboursOf } from '../../shared/agent/offer-tools.ts';
import { findToolKey, keyOf } from '../../shared/experiment/tool-keys.ts';
import { ToolEditor } from '../edits/tool-editor.tsx';
import type { Difference } from '../experiments/differences.ts';
import { useView } from '../state/view.ts';
import { Select } from '../ui/fields.tsx';
import { withToolEdit, type Variant } from './draft.ts';
import type { DraftProps } from './use-draft.ts';

/** With more tools than this, only those that matter to the trial get a button. */
const MAX_BUTTONS = 12;

export interface VariantProps extends DraftProps {
  variant: Variant;
  changeVariant: (fields: Partial<Variant>) => void;
}

const pickTool = (tool: string) => useView.setState({ tool });

export function VariantTools(props: VariantProps & { differences: readonly Difference[] }) {
  const { frozen, draft, variant, changeVariant, differences } = props;
  const { tools, recordedChoice } = frozen;
  const { edits } = variant;
  const wanted = useView((view) => view.tool);
  const keys = useMemo(() => tools.map((tool) => keyOf(tool, tools)), [tools]);
  const edited = new Set(differences.map(({ tool }) => tool));
  const candidates = [wanted && findToolKey(wanted, tools, []), ...edited, draft.expect];
  const key =
    [...candidates, recordedChoice].find((each) => each && keys.includes(each)) ?? keys[0];
  const tool = tools[keys.indexOf(key ?? '')];
  const neighbours = useMemo(() => neighboursOf(tool, tools, edits), [tools, tool, edits]);
  if (!tool || !key) return <p className="absent">The model was offered no tools.</p>;

  const matters = (each: string) =>
    edited.has(each) || [key, draft.expect, recordedChoice].includes(each);
  const shown = keys.length > MAX_BUTTONS ? keys.filter(matters) : keys;
  const rest = keys.filter((each) => !shown.includes(each));
  return (
    <>
      <fieldset className="trial-tools" aria-label="Tool to edit">
        {shown.map((each) => (
          <button
            key={each}
            type="button"
            className="row"
            aria-pressed={each === key}
            onClick={() => pickTool(each)}
          >
            <span className="mono truncate">{each}</span>
            {each === draft.expect ? (
              <small data-kind="tool">expected</small>
            ) : (
              each === recordedChoice && <small data-tone="neutral">chosen</small>
            )}
            {edited.has(each) && <Pencil aria-label="edited" />}
          </button>
        ))}
        {rest.length > 0 && (
          <Select
            aria-label="Another tool to edit"
            choices={[
              { value: '', label: `${rest.length} more…` },
              ...rest.map((each) => ({ value: each, label: each })),
            ]}
            value=""
            onChange={pickTool}
          />
        )}
      </fieldset>
      <ToolEditor
        tool={tool}
        edit={editOf(tool, edits)}
        neighbours={neighbours}
        format={variant.format ?? frozen.arm.format}
        listed={
          (variant.format ?? frozen.arm.format) === frozen.arm.format
            ? frozen.context.captured?.tools.find(({ name }) => name === tool.definition.name)
            : undefined
        }
        api={(variant.model ?? draft.model ?? frozen.arm.model).api}
        onChange={(edit) => {
          // Holds the editor on this tool, even if the edit is then undone.
          pickTool(key);
          changeVariant({ edits: withToolEdit(edits, tools, tool, edit) });
        }}
      />
    </>
  );
}
