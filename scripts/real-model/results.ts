import type { Report } from '../../src/shared/trace/report.ts';

function toolOutcome({ toolCalls }: Report, tools: string[]): string {
  const expected = toolCalls.filter(({ name }) => tools.includes(name));
  if (expected.length === 0) return 'not called';
  return expected.some(({ status }) => status === 'ok') ? 'succeeded' : 'failed';
}

/** One run's cells in the table, judged from its report alone. */
export function judge(report: Report, tools: string[]): Record<string, string> {
  const codes = new Set(report.findings.map(({ code }) => code));
  return {
    'Expected tool': toolOutcome(report, tools),
    Calls: report.toolCalls.map(({ name }) => name).join(', ') || 'none',
    Findings: [...codes].join(', ') || 'none',
    Status: report.status,
    Seconds: String(Math.round(report.durationMs / 1000)),
    Trace: report.id,
  };
}

export function markdownTable(rows: Record<string, string>[]): string {
  const headings = Object.keys(rows[0] ?? {});
  const widths = headings.map((heading) =>
    Math.max(heading.length, ...rows.map((row) => row[heading]?.length ?? 0)),
  );
  const line = (cells: string[]) =>
    `| ${cells.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join(' | ')} |\n`;
  const rule = widths.map((width) => '-'.repeat(width));
  return [headings, rule, ...rows.map((row) => Object.values(row))].map(line).join('');
}
