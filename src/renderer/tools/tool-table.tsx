import { ArrowDown, ArrowUp } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { create } from 'zustand';
import { TOKEN_COUNT_NOTE } from '../../shared/agent/token-count.ts';
import { formatPercent } from '../../shared/experiment/wording.ts';
import type { LintFinding } from '../../shared/lint/finding.ts';
import { countsInWords, SEVERITIES } from '../../shared/lint/wording.ts';
import { clip, formatBytes, formatCount } from '../../shared/text.ts';
import { hintsOf } from '../../shared/trace/tool.ts';
import { TextButton } from '../content/fold.tsx';
import { ToolBadges } from '../content/tool-badges.tsx';
import { Badge, SEVERITY_TONES } from '../ui/display.tsx';
import { ERROR_RATE_NOTE, RESULT_SIZE_NOTE, serverLabel } from './figures.ts';
import { ToolMarks } from './tool-marks.tsx';
import { errorRate, type ToolRow } from './tool-rows.ts';
import { showTool } from './use-tools.ts';

const PAGE_SIZE = 200;
const DESCRIPTION_LENGTH = 200;

interface Entry extends ToolRow {
  tokens: number | null;
  findings: readonly LintFinding[];
}

interface Column {
  id: string;
  label: string;
  note?: string;
  isFigure?: boolean;
  /** Null is unknown, and goes last in either order. */
  sortBy(entry: Entry): string | number | null;
  cell(entry: Entry): ReactNode;
}

function figure(
  column: Pick<Column, 'id' | 'label' | 'note'>,
  valueOf: (entry: Entry) => number | null,
  show: (value: number, entry: Entry) => ReactNode,
): Column {
  function cell(entry: Entry) {
    const value = valueOf(entry);
    return value === null ? <span className="faint">–</span> : show(value, entry);
  }
  return { ...column, isFigure: true, sortBy: valueOf, cell };
}

function NameCell({ row }: { row: ToolRow }) {
  return (
    <button type="button" className="tools-table-link" onClick={() => showTool(row)}>
      <span className="row">
        <b className="mono truncate">{row.name}</b>
        <ToolMarks row={row} limit={2} />
      </span>
      <span className="faint truncate">
        {clip(row.edited.description ?? '', DESCRIPTION_LENGTH) || <i>No description</i>}
      </span>
    </button>
  );
}

function LintCell({ findings }: { findings: readonly LintFinding[] }) {
  const gravest = SEVERITIES.find((level) => findings.some(({ severity }) => severity === level));
  return (
    <Badge tone={SEVERITY_TONES[gravest ?? 'info']} title={countsInWords(findings)}>
      {findings.length}
    </Badge>
  );
}

function sourceOf({ agent, states }: ToolRow): string {
  if (!agent) return 'Seen in traces';
  return states.length > 1 ? `${agent.name} +${states.length - 1}` : agent.name;
}

const COLUMNS: Column[] = [
  { id: 'name', label: 'Tool', sortBy: ({ name }) => name, cell: (row) => <NameCell row={row} /> },
  {
    id: 'source',
    label: 'Source',
    sortBy: ({ server }) => server,
    cell: (row) => (
      <>
        <div className="truncate">{serverLabel(row.server)}</div>
        <div className="faint truncate">{sourceOf(row)}</div>
      </>
    ),
  },
  {
    id: 'annotations',
    label: 'Annotations',
    sortBy: ({ definition }) => {
      const { readOnly, destructive } = hintsOf(definition);
      return Number(readOnly) - Number(destructive);
    },
    cell: ({ definition }) => <ToolBadges definition={definition} />,
  },
  figure(
    { id: 'tokens', label: 'Tokens', note: TOKEN_COUNT_NOTE },
    (row) => row.tokens,
    formatCount,
  ),
  figure({ id: 'calls', label: 'Calls' }, (row) => row.calls, formatCount),
  figure({ id: 'errors', label: 'Errors', note: ERROR_RATE_NOTE }, errorRate, (rate, row) => (
    <span
      className={rate > 0 ? 'field-error' : undefined}
      title={`${row.errors} of ${row.answered}`}
    >
      {formatPercent(rate)}
    </span>
  )),
  figure(
    { id: 'result', label: 'Result', note: RESULT_SIZE_NOTE },
    (row) => row.medianResultBytes,
    formatBytes,
  ),
  figure(
    { id: 'lint', label: 'Lint' },
    (row) => row.findings.length || null,
    (_, row) => <LintCell findings={row.findings} />,
  ),
];

const useSort = create(() => ({ column: 'source', descending: false }));

function sorted(entries: readonly Entry[], { sortBy }: Column, descending: boolean): Entry[] {
  return entries.toSorted((first, second) => {
    const [a, b] = [sortBy(first), sortBy(second)];
    if (a === null || b === null) return Number(a === null) - Number(b === null);
    const order = typeof a === 'string' ? a.localeCompare(String(b)) : a - Number(b);
    return descending ? -order : order;
  });
}

function Heading({ column: { id, label, note, isFigure = false } }: { column: Column }) {
  const sort = useSort();
  const isSorted = sort.column === id;
  const Arrow = sort.descending ? ArrowDown : ArrowUp;
  const direction = sort.descending ? 'descending' : 'ascending';
  const choose = () =>
    useSort.setState({ column: id, descending: isSorted ? !sort.descending : isFigure });
  return (
    <th
      scope="col"
      data-column={id}
      data-figure={isFigure}
      aria-sort={isSorted ? direction : undefined}
    >
      <button type="button" title={note} onClick={choose}>
        {label}
        {isSorted && <Arrow aria-hidden />}
      </button>
    </th>
  );
}

interface ToolTableProps {
  rows: readonly ToolRow[];
  costs: ReadonlyMap<string, number>;
  findings: ReadonlyMap<string, readonly LintFinding[]>;
}

export function ToolTable({ rows, costs, findings }: ToolTableProps) {
  const { column, descending } = useSort();
  const entries = rows.map((row) => ({
    ...row,
    tokens: costs.get(row.key) ?? null,
    findings: findings.get(row.key) ?? [],
  }));
  const by = COLUMNS.find(({ id }) => id === column);
  const [limit, setLimit] = useState(PAGE_SIZE);
  return (
    <div className="stack">
      <table className="tools-table" aria-label="Tools">
        <thead>
          <tr>
            {COLUMNS.map((each) => (
              <Heading key={each.id} column={each} />
            ))}
          </tr>
        </thead>
        <tbody>
          {(by ? sorted(entries, by, descending) : entries).slice(0, limit).map((entry) => (
            <tr key={entry.key}>
              {COLUMNS.map(({ id, isFigure, cell }) => (
                <td key={id} data-column={id} data-figure={isFigure}>
                  {cell(entry)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {entries.length > limit && (
        <TextButton onClick={() => setLimit(limit * 2)}>Show more tools</TextButton>
      )}
    </div>
  );
}
