import { useView } from '../state/view.ts';
import { Pending } from '../ui/display.tsx';
import { SidebarRow } from '../ui/sidebar-row.tsx';
import { showServer, useServers } from './server-queries.ts';
import { StateDot, stateOf } from './server-state.tsx';

export function ServerList() {
  const { rows, error } = useServers();
  const agent = useView((view) => view.agent);
  const server = useView((view) => view.server);
  return (
    <div className="sidebar-list">
      {!rows && <Pending error={error} />}
      <ul aria-label="Servers">
        {rows?.map((row) => (
          <li key={row.key}>
            <SidebarRow
              icon={<StateDot row={row} />}
              title={row.id.server}
              details={`${row.agentName} · ${stateOf(row).label}`}
              isOpen={row.id.agentPath === agent && row.id.server === server}
              onOpen={() => showServer(row.id)}
            />
          </li>
        ))}
      </ul>
    </div>
  );
}
