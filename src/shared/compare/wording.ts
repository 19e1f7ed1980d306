import { formatCount, formatDuration } from '../text.ts';
import { formatCost, formatDollars } from '../tokens/cost.ts';
import { isLive } from '../trace/summary.ts';
import { both, SIDES, type Both, type Difference, type Row, type TraceDiff } from './comparison.ts';

export const TOOL_CHOICE_CHANGED = 'The tool choice changed';

const HEADLINES: Partial<Record<Row['difference'], string>> = {
  tools: TOOL_CHOICE_CHANGED,
  arguments: 'The same tools, with different arguments',
  result: 'The same calls, with different results',
  answer: 'The same calls, with a different answer',
  wording: 'The same decisions, in other words',
};

function partingHeadline(diff: TraceDiff, row: Row, index: number): string {
  const kinds = SIDES.map((side) => row[side]?.kind);
  if (row.difference === 'steps') {
    const lacking = row.before ? 'after' : 'before';
    const isAtEnd = diff.rows.slice(index).every((later) => later[lacking] === null);
    if (isAtEnd && diff[lacking].status !== 'ok') return 'One run stopped early';
    if (kinds.includes('message')) return 'One run has a message that the other lacks';
  }
  if (kinds.every((kind) => kind === 'failed')) return 'Neither run got a reply';
  if (kinds.every((kind) => kind === 'unusable')) return 'Neither reply could be used';
  if (kinds.includes('stopped')) return 'One run stopped early';
  if (kinds.includes('failed')) return 'One run got no reply from the model';
  if (kinds.includes('unusable')) return 'One run got a reply that could not be used';
  if (row.difference === 'steps' && kinds.includes('answer')) return 'One run has an answer more';
  return HEADLINES[row.difference] ?? TOOL_CHOICE_CHANGED;
}

/** A difference is not a success or a failure: only the user knows which run was right. */
export function headlineOf(diff: TraceDiff): string {
  const row = diff.rows[diff.divergence ?? -1];
  if (row) return partingHeadline(diff, row, diff.divergence ?? 0);
  if (SIDES.some((side) => isLive(diff[side]))) return 'No difference in the steps so far';
  if (diff.same) return 'The runs are the same';
  if (diff.changes.some(({ kind }) => kind === 'status')) return 'The runs ended differently';
  return 'Other inputs, the same outcome';
}

/** `call 2`, or `call 2 → 3` when the runs count differently there. Empty outside a model call. */
export function callWords(at: Both<{ call: number | null } | null>): string {
  const numbers = new Set(SIDES.flatMap((side) => at[side]?.call ?? []));
  return numbers.size === 0 ? '' : `call ${[...numbers].join(' → ')}`;
}

/** Says nothing for an input that differed from the start. */
export function whenWords({ direction, at }: Difference): string {
  if (direction === 'out') return callWords(at);
  return SIDES.some((side) => (at[side]?.call ?? 0) > 1) ? `from ${callWords(at)}` : '';
}

export interface FigureLine extends Both<string | null> {
  label: string;
  /** Null when nothing changed, or when a side is not known. */
  change: string | null;
}

function figureLine(label: string, values: Both<number | null>, show: (value: number) => string) {
  const { before, after } = values;
  const change = before === null || after === null ? 0 : after - before;
  return {
    label,
    ...both((side) => (values[side] === null ? null : show(values[side]))),
    change: change === 0 ? null : (change > 0 ? '+' : '−') + show(Math.abs(change)),
  };
}

/** Shown beside a comparison, and no part of it. A figure that neither run has is left out. */
export function figureLines(diff: TraceDiff): FigureLine[] {
  const count = (label: string, field: 'modelCalls' | 'toolCalls') =>
    figureLine(
      label,
      both((side) => diff[side][field]),
      String,
    );
  function tokens(label: string, field: 'inputTokens' | 'outputTokens'): FigureLine {
    const line = figureLine(
      label,
      both((side) => diff[side][field]),
      formatCount,
    );
    const marked = both(
      (side) => line[side] && (diff[side].tokensEstimated ? '≈' : '') + line[side],
    );
    return { ...line, ...marked };
  }
  const costs = both((side) => diff[side].cost);
  const wholeCosts = both((side) => (costs[side]?.complete ? costs[side].usd : null));
  return [
    count('Model calls', 'modelCalls'),
    count('Tool calls', 'toolCalls'),
    tokens('Tokens in', 'inputTokens'),
    tokens('Tokens out', 'outputTokens'),
    figureLine(
      'Time',
      both((side) => diff[side].durationMs),
      formatDuration,
    ),
    {
      ...figureLine('Cost', wholeCosts, formatDollars),
      ...both((side) => costs[side] && formatCost(costs[side])),
    },
  ].filter(({ before, after }) => before !== null || after !== null);
}
