import { Redo2, Undo2 } from 'lucide-react';
import type { Edits, ToolEdit } from '../../shared/agent/agent.ts';
import { TextButton } from '../content/fold.tsx';
import { navigate } from '../state/view.ts';
import { Button } from '../ui/button.tsx';
import { Badge } from '../ui/display.tsx';

function Changes({ edit: { description, parameters = {} } }: { edit: ToolEdit }) {
  return (
    <>
      {description !== undefined && <p>{description || <em>An empty description</em>}</p>}
      {Object.entries(parameters).map(([name, text]) => (
        <p key={name}>
          <code>{name}</code> {text}
        </p>
      ))}
    </>
  );
}

interface EditListProps {
  edits: Edits | undefined;
  agentPath: string | undefined;
  reverted: readonly string[];
  onChange: (reverted: string[]) => void;
}

export function EditList({ edits = {}, agentPath, reverted, onChange }: EditListProps) {
  const entries = Object.entries(edits);
  return (
    <>
      {entries.length > 0 && (
        <ul className="agent-edits" aria-label="Edits">
          {entries.map(([tool, edit]) => {
            const goes = reverted.includes(tool);
            const toggled = goes ? reverted.filter((each) => each !== tool) : [...reverted, tool];
            return (
              <li key={tool} data-reverted={goes}>
                <div className="row">
                  <code className="truncate">
                    {tool}
                    {edit.name !== undefined && ` → ${edit.name}`}
                  </code>
                  {edit.hidden && <Badge>Hidden</Badge>}
                  {goes && <Badge tone="warning">Reverts on save</Badge>}
                  <span className="spacer" />
                  <Button
                    variant="quiet"
                    icon={goes ? Redo2 : Undo2}
                    aria-label={`${goes ? 'Keep' : 'Revert'} the edit of ${tool}`}
                    onClick={() => onChange(toggled)}
                  >
                    {goes ? 'Keep' : 'Revert'}
                  </Button>
                </div>
                <Changes edit={edit} />
              </li>
            );
          })}
        </ul>
      )}
      <p className="field-hint">
        {entries.length === 0 && 'None: the model sees each tool as its server describes it. '}
        {agentPath !== undefined && (
          <TextButton onClick={() => navigate({ page: 'tools', agent: agentPath })}>
            Edit on the Tools page
          </TextButton>
        )}
      </p>
    </>
  );
}
