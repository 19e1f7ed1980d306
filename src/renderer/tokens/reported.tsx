import { memo } from 'react';
import { formatCost, sumCosts, type TraceCost } from '../../shared/tokens/cost.ts';
import type { Usage } from '../../shared/trace/event.ts';
import type { Step } from '../../shared/trace/step.ts';
import { whole } from './parts.ts';
import { ColumnHeads, type ScopeNames } from './token-tables.tsx';

const COUNTS: [label: string, field: Exclude<keyof Usage, 'estimated'>][] = [
  ['Input', 'inputTokens'],
  ['of which cached', 'cachedTokens'],
  ['of which written to the cache', 'cacheWriteTokens'],
  ['Output', 'outputTokens'],
  ['of which reasoning', 'reasoningTokens'],
];

interface ReportedProps extends ScopeNames {
  /** As they stand at the playhead. */
  steps: readonly Step[];
  current: string | undefined;
  cost: TraceCost | null | undefined;
}

export const Reported = memo(function Reported({
  callName,
  runName,
  steps,
  current,
  cost,
}: ReportedProps) {
  const replies = steps.filter(({ decision }) => decision !== null);
  const scopes = [replies.filter(({ id }) => id === current), replies];
  const costs = new Map(cost?.calls.map((each) => [each.step, each.cost]));
  const counts = COUNTS.map(([label, field]) => ({
    label,
    isPart: field !== 'inputTokens' && field !== 'outputTokens',
    cells: scopes.map((scope) => {
      const known = scope.flatMap(({ usage }) => usage?.[field] ?? []);
      const mark = scope.some(({ usage }) => usage?.estimated) ? '≈' : '';
      return known.length === 0 ? '' : mark + whole(known.reduce((sum, count) => sum + count));
    }),
  })).filter(({ isPart, cells }) => !isPart || cells.some(Boolean));
  const unreported = replies.filter(({ usage }) => usage === null).length;
  const notes = [
    unreported > 0 &&
      `${whole(unreported)} of ${whole(replies.length)} replies came with no counts.`,
    ...(cost?.models ?? []).map(({ model, note }, _, all) =>
      all.length > 1 ? `${model}: ${note}` : note,
    ),
  ];
  return (
    <>
      <table className="token-table numeric">
        <ColumnHeads names={[callName, runName]} />
        <tbody>
          {counts.map(({ label, isPart, cells }) => (
            <tr key={label} className={isPart ? 'token-part' : undefined}>
              <th scope="row">{label}</th>
              {cells.map((cell, index) => (
                <td key={index}>{cell}</td>
              ))}
            </tr>
          ))}
          <tr className="token-sum">
            <th scope="row">Cost</th>
            {scopes.map((scope, index) => {
              const sum = sumCosts(scope.map(({ id }) => costs.get(id) ?? null));
              return <td key={index}>{sum && formatCost(sum)}</td>;
            })}
          </tr>
        </tbody>
      </table>
      <p className="absent">{notes.filter(Boolean).join(' ')}</p>
    </>
  );
});
