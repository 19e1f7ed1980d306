import { Pencil, Plug } from 'lucide-react';
import { UNKNOWN_SERVER } from '../../shared/catalogue/entries.ts';
import type { OfferedTool } from '../../shared/trace/tool.ts';
import { Fold } from '../content/fold.tsx';
import { JsonText } from '../content/json-text.tsx';
import { SchemaTree } from '../content/schema-tree.tsx';
import { TextBlock } from '../content/text-block.tsx';
import { ToolBadges } from '../content/tool-badges.tsx';
import { Button, CopyButton } from '../ui/button.tsx';
import { Badge } from '../ui/display.tsx';
import { Segmented } from '../ui/tabs.tsx';
import { useRemembered } from './preferences.ts';
import type { EditTool } from './step-view.ts';
import { changesOf } from './tool-changes.ts';

const SCHEMA_LINES = 120;

export function EditButton({ tool, onEditTool }: { tool: OfferedTool; onEditTool: EditTool }) {
  if (!onEditTool) return null;
  return (
    <Button icon={Pencil} onClick={() => onEditTool(tool)}>
      Edit description
    </Button>
  );
}

export function Description({ text }: { text: string | undefined }) {
  return text ? (
    <TextBlock text={text} lines={6} prose />
  ) : (
    <p className="absent">No description</p>
  );
}

/** Its description, where it came from, and how that differs from what the server says. */
export function ToolSummary({ tool }: { tool: OfferedTool }) {
  const { origin } = tool;
  const changes = changesOf(tool);
  return (
    <>
      <Description text={tool.description} />
      {origin && (
        <div className="badge-row">
          {(changes.description || changes.parameters) && (
            <Badge
              tone="accent"
              icon={Pencil}
              title="The model saw this in place of the server's definition."
            >
              edited
            </Badge>
          )}
          {changes.name && <Badge tone="accent">renamed from {origin.definition.name}</Badge>}
          {origin.server !== UNKNOWN_SERVER && (
            <>
              <Badge icon={Plug} title="The MCP server that has this tool">
                {origin.server}
              </Badge>
              <ToolBadges definition={origin.definition} />
            </>
          )}
        </div>
      )}
      {changes.description && (
        <Fold summary="The server's own" preview={origin?.definition.description?.slice(0, 200)}>
          <div className="aside">
            <Description text={origin?.definition.description} />
          </div>
        </Fold>
      )}
    </>
  );
}

export function SchemaViews({ tool }: { tool: OfferedTool }) {
  const view = useRemembered('schema', [
    { value: 'tree', label: 'Tree' },
    { value: 'json', label: 'JSON' },
    { value: 'sent', label: 'As sent' },
  ]);
  const text = view.value === 'sent' ? tool.sentAs : JSON.stringify(tool.parameters, null, 2);
  return (
    <div className="stack">
      <div className="row spread">
        <Segmented label="Schema view" {...view} />
        <CopyButton text={text} label="Copy the schema" />
      </div>
      <div className="well">
        {view.value === 'tree' ? (
          <SchemaTree schema={tool.parameters} openLevels={3} />
        ) : (
          <JsonText text={text} lines={SCHEMA_LINES} />
        )}
      </div>
    </div>
  );
}
