import { lintFile, type LintOptions } from '../lint/lint-file.ts';
import { lintText } from './text/lint-text.ts';
import { withProgress } from './progress.ts';
import { print, printJson } from './terminal.ts';

export type LintCommandOptions = LintOptions & { json?: boolean };

export async function lint(file: string, options: LintCommandOptions): Promise<void> {
  const report = await withProgress('Reading the tools', () => lintFile(file, options));
  if (options.json) printJson(report);
  else print(lintText(report));
  if (report.findings.some(({ severity }) => severity === 'error')) process.exitCode = 1;
}
