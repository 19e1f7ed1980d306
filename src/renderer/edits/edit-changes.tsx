import type { ToolEdit } from '../../shared/agent/agent.ts';
import { parameterDescriptions } from '../../shared/agent/apply-edit.ts';
import type { ToolDefinition } from '../../shared/trace/tool.ts';
import { DiffEditor } from '../editor/editor.tsx';
import { useRemembered } from '../inspector/preferences.ts';
import { Section } from '../ui/display.tsx';
import { Segmented } from '../ui/tabs.tsx';
import { WordDiff } from './word-diff.tsx';

const DIFF_HEIGHT = { minPx: 36, maxPx: 416 };
const WORDS = { value: 'words', label: 'Words' } as const;
const LINES = { value: 'lines', label: 'Lines' } as const;

export type DiffView = (typeof WORDS | typeof LINES)['value'];

interface EditChangesProps {
  definition: ToolDefinition;
  edit: ToolEdit;
  firstView: DiffView;
}

/** How the edit differs from the server's definition. */
export function EditChanges({ definition, edit, firstView }: EditChangesProps) {
  const remembered = useRemembered(
    `${firstView}-diff`,
    firstView === 'words' ? [WORDS, LINES] : [LINES, WORDS],
  );
  const before = definition.description ?? '';
  const { description: after, name, parameters = {} } = edit;
  const own = parameterDescriptions(definition.inputSchema);
  const others = [
    ...(name === undefined ? [] : [{ label: 'Name', before: definition.name, after: name }]),
    ...Object.entries(parameters).map(([parameter, text]) => ({
      label: <code>{parameter}</code>,
      before: own.get(parameter) ?? '',
      after: text,
    })),
  ];
  return (
    <Section
      title="Changes from the server's text"
      actions={after !== undefined && <Segmented label="Diff view" {...remembered} />}
    >
      {after === undefined && others.length === 0 && (
        <p className="well absent">None yet. The server's own definition is never changed.</p>
      )}
      {after !== undefined && remembered.value === 'words' && (
        <div className="well">
          <WordDiff before={before} after={after} />
        </div>
      )}
      {after !== undefined && remembered.value === 'lines' && (
        <div className="edit-box">
          <DiffEditor
            original={before}
            modified={after}
            label="Description"
            prose
            grow={DIFF_HEIGHT}
          />
        </div>
      )}
      {others.length > 0 && (
        <dl className="well edit-other-changes">
          {others.map(({ label, ...texts }, index) => (
            <div key={index}>
              <dt className="faint">{label}</dt>
              <dd>
                <WordDiff {...texts} />
              </dd>
            </div>
          ))}
        </dl>
      )}
    </Section>
  );
}
