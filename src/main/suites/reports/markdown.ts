import { choiceLabel, matrixOf, missLabel, type Change } from '../../../shared/suite/scores.ts';
import { clip } from '../../../shared/text.ts';
import { figureLines, headline, outcomeText, type SuiteReport } from './report.ts';

// A pull request's comment holds 65,536 characters.
const MAX_ROWS = 25;
const MAX_COLUMNS = 16;
const TEXT_LENGTH = 100;

const entities = (text: string) =>
  text.replace(/[&<>[\]*_~`|\\$]/g, (mark) => `&#${mark.charCodeAt(0)};`);

/** As code, so that nothing in it becomes a link, a mention, an image or a table's cell. */
function code(text: string, length = TEXT_LENGTH): string {
  const line = clip(text, length).replace(/\p{Cc}/gu, '\uFFFD');
  if (/^[^`|\\]+$/.test(line)) return `\`${line}\``;
  // Markdown is still read inside the tags, where a bare address would become a link.
  return `<code>${entities(line).replace(/[:@.]/g, '<!---->$&')}</code>`;
}

function table(head: readonly string[], rows: readonly string[][]): string {
  const line = (cells: readonly string[]) => `| ${cells.join(' | ')} |`;
  const rest = rows.length > MAX_ROWS ? `\n\nAnd ${rows.length - MAX_ROWS} more.` : '';
  return [head, head.map(() => '---'), ...rows.slice(0, MAX_ROWS)].map(line).join('\n') + rest;
}

function changes(title: string, column: string, list: readonly Change[]): string[] {
  if (list.length === 0) return [];
  const rows = list.map(({ prompt, expect, instead }) =>
    [prompt, choiceLabel(expect), missLabel(instead)].map((text) => code(text)),
  );
  return [`#### ${title} (${list.length})`, table(['Case', 'Expected', column], rows)];
}

function failing({ cases }: SuiteReport): string[] {
  const rows = cases
    .filter(({ passed, samples }) => passed < samples)
    .map((result) => [
      code(result.prompt),
      code(choiceLabel(result.expect)),
      outcomeText(result, code),
      `${result.passed}/${result.samples}`,
    ]);
  if (rows.length === 0) return [];
  return [`#### Failing (${rows.length})`, table(['Case', 'Expected', 'Got', 'Passed'], rows)];
}

function confusion(report: SuiteReport): string[] {
  const { columns, rows } = matrixOf(report.confusion);
  if (columns.length > MAX_COLUMNS) return [];
  const cells = rows.map(({ expected, counts }) => [
    code(expected),
    ...columns.map((column) => {
      const count = counts.get(column) ?? 0;
      if (count === 0) return '·';
      return column === expected ? String(count) : `**${count}**`;
    }),
  ]);
  return [
    '<details><summary>Expected against chosen</summary>',
    table(['Expected', ...columns.map((column) => code(column))], cells),
    '</details>',
  ];
}

export function markdownOf(report: SuiteReport): string {
  const { edit, caveats, problem } = report;
  const notes = [...(problem ? [problem] : []), ...caveats.map(({ message }) => message)];
  const blocks = [
    `### ${report.ok ? '✅ Passed' : '❌ Failed'}: ${code(report.name)}`,
    `**${headline(report)}** Model: ${code(report.model)}.`,
    ...figureLines(report),
    ...changes('Broken by the edit', 'Now goes to', edit?.broken ?? []),
    ...changes('Fixed by the edit', 'Went to', edit?.fixed ?? []),
    ...failing(report),
    ...confusion(report),
    ...notes.slice(0, MAX_ROWS).map((note) => `> ${code(note, 300)}`),
  ];
  return `${blocks.join('\n\n')}\n`;
}
