import { SearchX } from 'lucide-react';
import { useEffect } from 'react';
import { TextButton } from '../content/fold.tsx';
import { useView } from '../state/view.ts';
import { EmptyState, Pending } from '../ui/display.tsx';
import { refreshCatalogue } from './catalogue-queries.ts';
import { Overview } from './overview.tsx';
import { ToolPage } from './tool-page.tsx';
import { showTool, useTools } from './use-tools.ts';
import { useReloads } from '../tool-files/use-reloads.ts';
import './tools-page.css';

export function ToolsPage() {
  const { rows, agents, scope, error } = useTools();
  const name = useView((view) => view.tool);
  const server = useView((view) => view.server);
  useReloads();
  useEffect(() => {
    // The user may be back from changing an agent file in an editor.
    addEventListener('focus', refreshCatalogue);
    return () => removeEventListener('focus', refreshCatalogue);
  }, []);

  if (!rows) return <Pending error={error} />;
  if (name === null) return <Overview rows={rows} agents={agents} scope={scope} />;
  const named = rows.filter((row) => row.name === name && row.server === (server ?? row.server));
  const row = named.find(({ state }) => state.agentPath === scope) ?? named[0];
  if (row) return <ToolPage key={row.key} row={row} rows={rows} agents={agents} />;
  return (
    <EmptyState icon={SearchX} title="There is no such tool">
      <p>No trace has it, and no connected server has listed it.</p>
      <TextButton onClick={() => showTool(null, null)}>Show all tools</TextButton>
    </EmptyState>
  );
}
