import { MAX_SAMPLES } from '../../shared/experiment/plan.ts';
import type { ImportOptions } from '../suites/commands/import-cases.ts';
import type { TestOptions } from '../suites/commands/test-suite.ts';
import { concurrencyOption, wholeNumber, type AddCommand } from './define-command.ts';

export function addTestCommand(command: AddCommand): void {
  command(
    'test <suite>',
    'check which tool the model chooses in each case of a suite; runs no tool',
    'test resources/examples/weather.suite.json --junit junit.xml',
  )
    .option('--junit <file>', 'write a JUnit report')
    .option('--markdown <file>', 'write a summary for a pull request')
    .option('--edits <file>', "also run with these over the agent's; that run decides the status")
    .option('--samples <k>', "for each case, in place of the suite's", wholeNumber(1, MAX_SAMPLES))
    .addOption(concurrencyOption())
    .option('--json', 'print {passRate, cases}')
    .action(async (suite: string, options: TestOptions) => {
      const { testSuite } = await import('../suites/commands/test-suite.ts');
      await testSuite(suite, options);
    });

  command(
    'import-cases <suite> <files...>',
    'add cases from JSONL or CSV files to a suite',
    'import-cases support.suite.json cases.csv --agent support.agent.json',
  )
    .option('--agent <file>', 'the agent to test, when the suite is new')
    .option('--json', 'print {suite, added, cases, notes}')
    .action(async (suite: string, files: string[], options: ImportOptions) => {
      const { importCases } = await import('../suites/commands/import-cases.ts');
      await importCases(suite, files, options);
    });
}
