import { Search, Table2 } from 'lucide-react';
import type { KeyboardEvent } from 'react';
import { Paged } from '../content/fold.tsx';
import { useView } from '../state/view.ts';
import { Input } from '../ui/fields.tsx';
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
      <button
        type="button"
        className="sidebar-row tool-sidebar-row"
        aria-current={isOpen}
        onClick={() => showTool(row)}
      >
        <span className="mono truncate spacer">{row.name}</span>
        <ToolMarks row={row} limit={1} />
      </button>
    </li>
  );
}

export function ToolList() {
  const { rows = [], agents, scope } = useTools();
  const { search } = useToolSearch();
  const showsTable = useView((view) => view.tool === null);
  const shown = rowsInScope(rows, scope).filter((row) => matchesSearch(row, search));
  const scopeName = agents.find(({ path }) => path === scope)?.name;
  function openFirst({ key }: KeyboardEvent) {
    if (key === 'Enter' && shown[0]) showTool(shown[0]);
  }
  return (
    <>
      <div className="trace-search">
        <Search aria-hidden />
        <Input
          type="search"
          aria-label="Search tools"
          placeholder="Search tools"
          value={search}
          onChange={(typed) => useToolSearch.setState({ search: typed })}
          onKeyDown={openFirst}
        />
      </div>
      <div className="sidebar-list tool-sidebar">
        <ul>
          <li>
            <button
              type="button"
              className="sidebar-row tool-sidebar-row"
              aria-current={showsTable}
              onClick={() => showTool(null)}
            >
              <Table2 className="muted" aria-hidden />
              <span className="sidebar-row-title truncate spacer">
                {scopeName ? `Tools of ${scopeName}` : 'All tools'}
              </span>
              <span className="faint numeric">{shown.length}</span>
            </button>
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
