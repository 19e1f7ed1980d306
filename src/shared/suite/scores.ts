import type { Plan } from '../experiment/plan.ts';
import type { Experiment } from '../experiment/record.ts';
import type { ChoiceCount, ConfusionRow, Results, Tally } from '../experiment/results.ts';
import { NO_CALL, UNPARSED } from '../experiment/tool-keys.ts';

/** Over all samples planned, so that a request that failed or was never sent cannot help. */
export function passRateOf({ passed }: Tally, { cases, samples }: Plan): number {
  return passed / (cases.length * samples);
}

/** A run that ended early, or got no answer at all, has shown nothing. */
export function meetsMinimum({ status }: Experiment, tally: Tally, plan: Plan, minimum: number) {
  return status === 'done' && tally.answered > 0 && passRateOf(tally, plan) >= minimum;
}

export interface Miss extends ChoiceCount {
  /** The tool was the right one. */
  isArguments: boolean;
}

/** What a case's bad samples chose, most frequent first. */
export function missesOf({ choices, passed }: Tally, expect: string | null): Miss[] {
  return choices
    .map(({ choice, count }) => {
      const isArguments = choice === (expect ?? NO_CALL);
      return { choice, count: isArguments ? count - passed : count, isArguments };
    })
    .filter(({ count }) => count > 0)
    .toSorted((a, b) => b.count - a.count);
}

export function choiceLabel(choice: string | null): string {
  if (choice === null || choice === NO_CALL) return 'no call';
  return choice === UNPARSED ? 'an unreadable reply' : choice;
}

export function missLabel({ choice, isArguments }: Miss): string {
  return isArguments ? `${choice} with other arguments` : choiceLabel(choice);
}

/** A case that an edit fixed or broke. */
export interface Change {
  /** Counts from 0. */
  case: number;
  prompt: string;
  expect: string | null;
  /** What took the calls: before the edit for a fixed case, and with it for a broken one. */
  instead: Miss;
}

export function changesOf(plan: Plan, { arms, comparisons: [comparison] }: Results) {
  const describe = (indexes: readonly number[], failingArm: number) =>
    indexes.flatMap((index): Change[] => {
      const asked = plan.cases[index];
      const tally = arms[failingArm]?.cases[index];
      const [instead] = asked && tally ? missesOf(tally, asked.expect) : [];
      return asked && instead
        ? [{ case: index, prompt: asked.label, expect: asked.expect, instead }]
        : [];
    });
  return {
    fixed: describe(comparison?.fixed ?? [], 0),
    broken: describe(comparison?.broken ?? [], comparison?.arm ?? 0),
  };
}

export interface Matrix {
  /** Each row's own choice comes in the row's place, so the right choices form the diagonal. */
  columns: string[];
  rows: { expected: string; total: number; counts: Map<string, number> }[];
}

/** Columns and rows are ordered by name, so that they keep their places while samples arrive. */
export function matrixOf(confusion: readonly ConfusionRow[]): Matrix {
  const sorted = confusion.toSorted((a, b) => byName(a.expected, b.expected));
  const chosen = confusion.flatMap(({ choices }) => choices.map(({ choice }) => choice));
  return {
    columns: [...new Set([...sorted.map((row) => row.expected), ...chosen.toSorted(byName)])],
    rows: sorted.map(({ expected, choices }) => ({
      expected,
      total: choices.reduce((total, { count }) => total + count, 0),
      counts: new Map(choices.map(({ choice, count }) => [choice, count])),
    })),
  };
}

/** The cells off the diagonal, for a matrix that is too wide to draw. */
export function mixUpsOf({ rows }: Matrix): (ChoiceCount & { expected: string })[] {
  return rows
    .flatMap(({ expected, counts }) =>
      [...counts].map(([choice, count]) => ({ expected, choice, count })),
    )
    .filter(({ expected, choice }) => choice !== expected)
    .toSorted((a, b) => b.count - a.count);
}

function byName(a: string, b: string): number {
  return Number(a.startsWith('(')) - Number(b.startsWith('(')) || a.localeCompare(b, 'en');
}
