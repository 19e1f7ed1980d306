import { Eye, Globe, Pencil, Repeat, TriangleAlert } from 'lucide-react';
import { hintsOf, type ToolDefinition } from '../../shared/trace/tool.ts';
import { Badge } from '../ui/display.tsx';
import './tool-badges.css';

function sourceOf(hint: boolean | undefined, meaning: string): string {
  return hint === undefined
    ? `The server does not say, so MCP assumes that this tool ${meaning}.`
    : `The server says that this tool ${meaning}.`;
}

export function ToolBadges({ definition }: { definition: ToolDefinition }) {
  const { readOnly, destructive, idempotent, openWorld } = hintsOf(definition);
  const said = definition.annotations ?? {};
  return (
    <span className="tool-badges">
      {readOnly && (
        <Badge tone="success" icon={Eye} title={sourceOf(said.readOnlyHint, 'changes nothing')}>
          read-only
        </Badge>
      )}
      {destructive && (
        <Badge
          tone="warning"
          icon={TriangleAlert}
          title={sourceOf(said.destructiveHint, 'may delete or overwrite')}
        >
          {said.destructiveHint ? 'destructive' : 'assumed destructive'}
        </Badge>
      )}
      {!readOnly && !destructive && (
        <Badge icon={Pencil} title={sourceOf(said.destructiveHint, 'adds but never destroys')}>
          writes
        </Badge>
      )}
      {!readOnly && idempotent && (
        <Badge icon={Repeat} title={sourceOf(said.idempotentHint, 'is safe to call twice')}>
          idempotent
        </Badge>
      )}
      {openWorld && (
        <Badge icon={Globe} title={sourceOf(said.openWorldHint, 'reaches outside systems')}>
          open world
        </Badge>
      )}
    </span>
  );
}
