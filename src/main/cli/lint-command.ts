import type { LintOptions } from '../lint/lint-file.ts';
import type { AddCommand } from './define-command.ts';
import { print, printJson } from './terminal.ts';

async function lint(file: string, options: LintOptions & { json?: boolean }): Promise<void> {
  const { lintFile } = await import('../lint/lint-file.ts');
  const { reportText } = await import('../lint/print-report.ts');
  const report = await lintFile(file, options);
  if (options.json) printJson(report);
  else print(reportText(report));
  if (report.findings.some(({ severity }) => severity === 'error')) process.exitCode = 1;
}

export function addLintCommand(command: AddCommand): void {
  command(
    'lint <file>',
    'check the tools of an agent file, a tools/list result or an array of definitions',
    'lint resources/examples/weather.agent.json',
  )
    .option('--strict', "hold every tool to OpenAI's strict mode")
    .option('--all', 'list a finding under each tool that has it, however many do')
    .option('--json', 'print {toolCount, findings: [{tool, code, severity, message, fix, path}]}')
    .action(lint);
}
