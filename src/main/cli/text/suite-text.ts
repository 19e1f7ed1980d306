import {
  choiceLabel,
  matrixOf,
  missLabel,
  mixUpsOf,
  type Change,
} from '../../../shared/suite/scores.ts';
import { clip } from '../../../shared/text.ts';
import { printable, styled } from '../terminal.ts';
import {
  figureLines,
  headline,
  outcomeText,
  type SuiteReport,
} from '../../suites/reports/report.ts';

const PROMPT_LENGTH = 90;
const NAME_LENGTH = 32;
const MAX_COLUMNS = 20;

const shortName = (name: string) => printable(clip(name, NAME_LENGTH));

function caseLines({ cases }: SuiteReport): string[] {
  return cases.flatMap((result) => {
    const { prompt, passed, samples, expect, errors } = result;
    const score = samples > 1 ? styled('dim', `${passed}/${samples} `) : '';
    const title = score + printable(clip(prompt, PROMPT_LENGTH));
    if (passed === samples) return [`${styled('green', '✓')} ${title}`];
    const wanted = result.arguments
      ? ` ${clip(JSON.stringify(result.arguments), PROMPT_LENGTH)}`
      : '';
    return [
      `${result.misses.length > 0 ? styled('red', '✗') : styled('yellow', '!')} ${title}`,
      styled('dim', `    expected ${choiceLabel(expect)}${wanted}, got ${outcomeText(result)}`),
      ...errors.slice(0, 1).map((error) => styled('dim', `    ${clip(error, 200)}`)),
    ];
  });
}

/** Columns are numbered, since names would not fit. Past a screen's width only the mix-ups show. */
function matrixLines({ confusion }: SuiteReport): string[] {
  const matrix = matrixOf(confusion);
  const { columns, rows } = matrix;
  if (columns.length > MAX_COLUMNS) {
    const mixUps = mixUpsOf(matrix).map(
      ({ expected, choice, count }) => `  ${shortName(expected)} → ${shortName(choice)}: ${count}`,
    );
    return mixUps.length > 0 ? [styled('bold', 'Expected → chosen'), ...mixUps] : [];
  }
  const width = 2 + Math.max(2, ...rows.map(({ total }) => String(total).length));
  const labels = columns.map(
    (name, index) => `${String(index + 1).padStart(2)} ${shortName(name)}`,
  );
  const labelWidth = Math.max(...labels.map((label) => label.length));
  const cell = (count: number, isRight: boolean) =>
    count === 0
      ? styled('dim', '·'.padStart(width))
      : styled(isRight ? 'green' : 'red', String(count).padStart(width));
  const numbers = columns.map((_column, index) => String(index + 1).padStart(width)).join('');
  return [
    styled('bold', 'Expected (rows) against chosen (columns)'),
    styled('dim', ' '.repeat(labelWidth) + numbers),
    ...labels.map((label, row) => {
      const counts = rows[row]?.counts;
      if (!counts) return styled('dim', label);
      return (
        label.padEnd(labelWidth) +
        columns.map((name, at) => cell(counts.get(name) ?? 0, at === row)).join('')
      );
    }),
  ];
}

function changeLines(title: string, verb: string, changes: readonly Change[]): string[] {
  return [
    styled('bold', `${title}: ${changes.length}`),
    ...changes.flatMap(({ prompt, expect, instead }) => [
      `  ${printable(clip(prompt, PROMPT_LENGTH))}`,
      styled('dim', `    expected ${choiceLabel(expect)}, ${verb} ${missLabel(instead)}`),
    ]),
  ];
}

export function suiteText(report: SuiteReport): string {
  const { edit, ok } = report;
  const blocks = [
    caseLines(report),
    matrixLines(report),
    edit ? changeLines('Fixed by the edit', 'went to', edit.fixed) : [],
    edit ? changeLines('Broken by the edit', 'now goes to', edit.broken) : [],
    [
      `${styled(['bold', ok ? 'green' : 'red'], ok ? 'Passed:' : 'Failed:')} ${headline(report)}`,
      ...figureLines(report),
    ],
  ];
  return blocks
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}
