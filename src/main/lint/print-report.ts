import { groupByTool } from '../../shared/lint/summarise.ts';
import { countsInWords, visible } from '../../shared/lint/wording.ts';
import { plural } from '../../shared/text.ts';
import { findingLine } from '../cli/print-trace.ts';
import { styled } from '../cli/terminal.ts';
import type { LintReport } from './lint-file.ts';

export function reportText({ toolCount, findings }: LintReport): string {
  const groups = [...groupByTool(findings)].map(([tool, ofTool]) =>
    [
      styled('bold', visible(tool)),
      ...ofTool.map(
        (finding) =>
          `  ${findingLine({ ...finding, step: null })}\n    ${styled('dim', `Fix: ${finding.fix}`)}`,
      ),
    ].join('\n'),
  );
  const total = `${plural(toolCount, 'tool')} checked: ${countsInWords(findings) || 'no findings'}.`;
  return [...groups, total].join('\n\n');
}
