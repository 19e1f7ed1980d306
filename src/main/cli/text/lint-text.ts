import { groupByTool } from '../../../shared/lint/summarise.ts';
import { countsInWords, visible } from '../../../shared/lint/wording.ts';
import { plural } from '../../../shared/text.ts';
import { findingLine } from './trace-text.ts';
import { styled } from '../terminal.ts';
import type { LintReport } from '../../lint/lint-file.ts';

export function lintText({ toolCount, findings }: LintReport): string {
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
