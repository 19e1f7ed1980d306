import { Check, Pencil, Wrench } from 'lucide-react';
import { useState } from 'react';
import { allOf, clip } from '../../shared/text.ts';
import type { OfferedTool } from '../../shared/trace/tool.ts';
import { Fold, Paged, TextButton } from '../content/fold.tsx';
import { parameterNames } from '../content/schema-node.ts';
import { IconButton } from '../ui/button.tsx';
import { Badge, EmptyState, Section } from '../ui/display.tsx';
import { Input } from '../ui/fields.tsx';
import { EditButton, SchemaViews, ToolSummary } from './offered-tool.tsx';
import type { EditTool } from './step-view.ts';
import './tool-list.css';

const BRIEF_COUNT = 8;
const FILTER_FROM = 13;

interface ToolsProps {
  tools: readonly OfferedTool[];
  chosen: ReadonlySet<string>;
  onEditTool: EditTool;
}

export function NotChosen({
  tools,
  chosen,
  onEditTool,
  onShowAll,
}: ToolsProps & { onShowAll: () => void }) {
  const others = tools.filter(({ name }) => !chosen.has(name));
  if (others.length === 0) return null;
  return (
    <Section
      title="Offered but not chosen"
      actions={<TextButton onClick={onShowAll}>{allOf(tools.length, 'tool')}</TextButton>}
    >
      <ul className="brief-tools">
        {others.slice(0, BRIEF_COUNT).map((tool) => (
          <li key={tool.name} className="row">
            <code className="truncate">{tool.name}</code>
            <span className="faint truncate spacer">{clip(tool.description, 200)}</span>
            {onEditTool && (
              <IconButton
                icon={Pencil}
                label={`Edit description of ${tool.name}`}
                onClick={() => onEditTool(tool)}
              />
            )}
          </li>
        ))}
        {others.length > BRIEF_COUNT && (
          <li className="row faint">and {others.length - BRIEF_COUNT} more</li>
        )}
      </ul>
    </Section>
  );
}

export function ToolsTab({ tools, chosen, onEditTool }: ToolsProps) {
  const [filter, setFilter] = useState('');
  if (tools.length === 0)
    return <EmptyState icon={Wrench} title="No tools were offered, or none was recorded" />;
  const wanted = filter.trim().toLowerCase();
  const shown = tools.filter(({ name, description }) =>
    `${name} ${description}`.toLowerCase().includes(wanted),
  );
  return (
    <div className="tool-list">
      {tools.length >= FILTER_FROM && (
        <Input
          type="search"
          aria-label="Filter the tools"
          placeholder="Filter by name or description"
          value={filter}
          onChange={setFilter}
        />
      )}
      {shown.length === 0 && <p className="absent">No tool matches.</p>}
      <Paged items={shown}>
        {(tool) => (
          <article
            key={tool.name}
            className="stack"
            aria-label={tool.name}
            data-chosen={chosen.has(tool.name)}
          >
            <header className="row">
              <h3>{tool.name}</h3>
              {chosen.has(tool.name) && (
                <Badge tone="accent" icon={Check}>
                  chosen
                </Badge>
              )}
              <span className="spacer" />
              <EditButton tool={tool} onEditTool={onEditTool} />
            </header>
            <ToolSummary tool={tool} />
            <Fold summary="Schema" preview={parameterNames(tool.parameters)}>
              <SchemaViews tool={tool} />
            </Fold>
          </article>
        )}
      </Paged>
    </div>
  );
}
