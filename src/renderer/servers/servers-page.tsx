import { SearchX, Server } from 'lucide-react';
import { plural } from '../../shared/text.ts';
import { TextButton } from '../content/fold.tsx';
import { ImportIntoAgentButton } from '../server-import/import-servers.tsx';
import { KeysButton } from '../sign-in/keys-dialog.tsx';
import { navigate, useView } from '../state/view.ts';
import { EmptyState, Pending } from '../ui/display.tsx';
import { PageHeader } from '../ui/page-header.tsx';
import { ServerPage } from './server-page.tsx';
import { showServer, useServers, type ServerRow } from './server-queries.ts';
import { addressOf, ConnectButton, StateLabel, TRANSPORTS } from './server-state.tsx';
import '../tools/tools-page.css';
import './servers.css';

function ServerCard({ row }: { row: ServerRow }) {
  const { description, problem, tools = [] } = row.status ?? {};
  return (
    <li className="server-tile stack">
      <div className="row">
        <button type="button" className="row spacer" onClick={() => showServer(row.id)}>
          <b className="truncate">{row.id.server}</b>
          <span className="faint truncate">{row.agentName}</span>
        </button>
        <ConnectButton row={row} />
      </div>
      <code className="muted truncate">{addressOf(row.settings)}</code>
      <div className="row">
        <StateLabel row={row} />
        {description && (
          <span className="faint truncate">
            {plural(tools.length, 'tool')} · {TRANSPORTS[description.transport]} ·{' '}
            {description.protocolVersion}
          </span>
        )}
      </div>
      {problem && <p className="server-problem muted">{problem}</p>}
    </li>
  );
}

function AllServers({ rows }: { rows: readonly ServerRow[] }) {
  return (
    <div className="tools-page">
      <PageHeader title="Servers" details="Nothing starts until you connect it.">
        <KeysButton />
        <ImportIntoAgentButton />
      </PageHeader>
      <div className="tools-overview">
        {rows.length === 0 ? (
          <EmptyState icon={Server} title="No agent has an MCP server">
            <TextButton onClick={() => navigate({ page: 'agents' })}>
              Add one on the Agents page
            </TextButton>
          </EmptyState>
        ) : (
          <ul className="server-tiles" aria-label="All servers">
            {rows.map((row) => (
              <ServerCard key={row.key} row={row} />
            ))}
          </ul>
        )}
      </div>
    </div>
  );
}

export function ServersPage() {
  const { rows, error } = useServers();
  const agent = useView((view) => view.agent);
  const server = useView((view) => view.server);
  if (!rows) return <Pending error={error} />;
  if (server === null) return <AllServers rows={rows} />;
  const row = rows.find(
    ({ id }) => id.server === server && id.agentPath === (agent ?? id.agentPath),
  );
  if (row) return <ServerPage key={row.key} row={row} />;
  return (
    <EmptyState icon={SearchX} title="There is no such server">
      <TextButton onClick={() => navigate({ page: 'servers' })}>Show all servers</TextButton>
    </EmptyState>
  );
}
