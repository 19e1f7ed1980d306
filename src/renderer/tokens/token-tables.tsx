import { PARTS, type Tally, type TokenPart } from '../../shared/tokens/token-split.ts';
import { useState } from 'react';
import { TextButton } from '../content/fold.tsx';
import { PART_LOOKS, whole } from './parts.ts';

const TOOLS_SHOWN = 10;
const TOOL_PARTS = ['schemas', 'results'] as const;

export interface ScopeNames {
  callName: string;
  runName: string;
}

interface Scopes extends ScopeNames {
  call: Tally;
  run: Tally;
}

function percent(tokens: number, total: number): string {
  const share = total === 0 ? 0 : (tokens / total) * 100;
  return share > 0 && share < 1 ? '<1%' : `${Math.round(share)}%`;
}

function Count({ tokens = 0 }: { tokens: number | undefined }) {
  return <td className={tokens === 0 ? 'faint' : undefined}>{whole(tokens)}</td>;
}

export function ColumnHeads({ names }: { names: readonly string[] }) {
  return (
    <thead>
      <tr>
        <td />
        {names.map((name) => (
          <th key={name} scope="col">
            {name}
          </th>
        ))}
      </tr>
    </thead>
  );
}

export function PartTable({ callName, runName, call, run }: Scopes) {
  return (
    <table className="token-table numeric">
      <ColumnHeads names={[callName, runName, 'Share']} />
      <tbody>
        {PARTS.map((part) => (
          <tr key={part}>
            <th scope="row" data-kind={PART_LOOKS[part].kind} title={PART_LOOKS[part].hint}>
              <i className="token-swatch" />
              {PART_LOOKS[part].label}
            </th>
            <Count tokens={call.parts[part]} />
            <Count tokens={run.parts[part]} />
            <td className="muted">{percent(run.parts[part], run.total)}</td>
          </tr>
        ))}
        <tr className="token-sum">
          <th scope="row">Input</th>
          <td>≈{whole(call.total)}</td>
          <td>≈{whole(run.total)}</td>
          <td />
        </tr>
      </tbody>
    </table>
  );
}

interface ToolTableProps extends Scopes {
  selected: string | null;
  onPoint: (tool: string | null) => void;
}

export function ToolTable({ callName, runName, call, run, selected, onPoint }: ToolTableProps) {
  const [showsAll, setShowsAll] = useState(false);
  const tools = [...run.tools]
    .map(([name, parts]) => ({ name, parts, total: parts.schemas + parts.results }))
    .toSorted((a, b) => b.total - a.total);
  const most = tools[0]?.total;
  if (most === undefined) return <p className="absent">No tool has been offered.</p>;
  const shown = tools.filter(
    ({ name }, rank) => showsAll || rank < TOOLS_SHOWN || name === selected,
  );
  const heading = (scope: string, part: TokenPart) => (
    <th key={part} scope="col">
      <span className="visually-hidden">{scope}: </span>
      {part === 'schemas' ? 'Schema' : 'Results'}
    </th>
  );
  return (
    <>
      <table className="token-table token-tools numeric" onMouseLeave={() => onPoint(null)}>
        <thead>
          <tr aria-hidden>
            <td />
            <th colSpan={2}>{callName}</th>
            <th colSpan={2}>{runName}</th>
            <td />
          </tr>
          <tr>
            <td />
            {TOOL_PARTS.map((part) => heading(callName, part))}
            {TOOL_PARTS.map((part) => heading(runName, part))}
            <th scope="col">Share of the input</th>
          </tr>
        </thead>
        <tbody>
          {shown.map(({ name, parts, total }) => (
            <tr key={name} aria-current={name === selected} onMouseEnter={() => onPoint(name)}>
              <th scope="row" className="mono truncate" title={name}>
                {name}
              </th>
              {TOOL_PARTS.map((part) => (
                <Count key={part} tokens={call.tools.get(name)?.[part]} />
              ))}
              {TOOL_PARTS.map((part) => (
                <Count key={part} tokens={parts[part]} />
              ))}
              <td className="muted">
                <span className="token-share">
                  <span>
                    {TOOL_PARTS.map((part) => (
                      <i
                        key={part}
                        data-kind={PART_LOOKS[part].kind}
                        style={{ width: percent(parts[part], most).replace('<', '') }}
                      />
                    ))}
                  </span>
                  {percent(total, run.total)}
                </span>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {shown.length < tools.length && (
        <TextButton onClick={() => setShowsAll(true)}>
          Show all {whole(tools.length)} tools
        </TextButton>
      )}
    </>
  );
}
