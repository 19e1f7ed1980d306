import { Table2 } from 'lucide-react';
import { Paged } from '../content/fold.tsx';
import { useView } from '../state/view.ts';
import { SidebarRow } from '../ui/sidebar-row.tsx';
import { SidebarSearch } from '../ui/sidebar-search.tsx';
import { serverLabel } from './figures.ts';
import { ToolMarks } from './tool-marks.tsx';
import { matchesSearch, rowsInScope, type ToolRow } from './tool-rows.ts';
import { showTool, useTools, useToolSearch } from './use-tools.ts';
import './tool-sidebar.css';

const PAGE_SIZE = 200;

function ListedTool({ row }: { row: ToolRow }) {
  const isOpen = useView(({ server, tool }) => server === row.server && tool === row.name);
  return (
    <li>
      <SidebarRow
        mono
        title={row.name}
        marks={<ToolMarks row={row} limit={1} />}
        isOpen={isOpen}
        onOpen={() => showTool(row)}
      />
    </li>
  );
}

export function ToolList() {
  const { rows = [], agents, scope } = useTools();
  const { search } = useToolSearch();
  const showsTable = useView((view) => view.tool === null);
  const shown = rowsInScope(rows, scope).filter((row) => matchesSearch(row, search));
  const scopeName = agents.find(({ path }) => path === scope)?.name;
  return (
    <>
      <SidebarSearch
        label="Search tools"
        value={search}
        onChange={(typed) => useToolSearch.setState({ search: typed })}
        onEnter={() => shown[0] && showTool(shown[0])}
      />
      <div className="sidebar-list tool-sidebar">
        <ul>
          <li>
            <SidebarRow
              icon={<Table2 aria-hidden />}
              title={scopeName ? `Tools of ${scopeName}` : 'All tools'}
              marks={<span className="faint numeric">{shown.length}</span>}
              isOpen={showsTable}
              onOpen={() => showTool(null)}
            />
          </li>
        </ul>
        {[...new Set(shown.map(({ server }) => server))].map((server) => (
          <section key={server} aria-label={serverLabel(server)}>
            <h2 className="truncate">{serverLabel(server)}</h2>
            <ul>
              <Paged items={shown.filter((row) => row.server === server)} pageSize={PAGE_SIZE}>
                {(row) => <ListedTool key={row.key} row={row} />}
              </Paged>
            </ul>
          </section>
        ))}
      </div>
    </>
  );
}
