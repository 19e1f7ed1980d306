import { DEFAULT_TRIAL_SAMPLES, MAX_SAMPLES } from '../../../shared/experiment/plan.ts';
import {
  DEFAULT_ROUNDS,
  DEFAULT_SPLIT_SEED,
  MAX_ROUNDS,
  MAX_SPLIT_SEED,
} from '../../../shared/suggestion/suggestion.ts';
import type { ImportOptions } from '../import-cases.ts';
import type { TestOptions } from '../test-suite.ts';
import type { LintCommandOptions } from '../lint.ts';
import type { SuggestOptions } from '../suggest.ts';
import type { TryOptions } from '../try.ts';
import type { AddCommand } from './add-command.ts';
import { concurrencyOption, decimalNumber, wholeNumber } from './options.ts';

const MAX_TEMPERATURE = 5;

export function addFixingCommands(command: AddCommand): void {
  command(
    'lint <file>',
    'check the tools of an agent file, a tools/list result or an array of definitions',
    'lint resources/examples/weather.agent.json',
  )
    .option('--strict', "hold every tool to OpenAI's strict mode")
    .option('--all', 'list a finding under each tool that has it, however many do')
    .option('--json', 'print {toolCount, findings: [{tool, code, severity, message, fix, path}]}')
    .action(async (file: string, options: LintCommandOptions) => {
      const { lint } = await import('../lint.ts');
      await lint(file, options);
    });

  command(
    'try <id>',
    'sample one decision without and with some edits; runs no tool',
    'try 3fa8 --call 1 --edits edits.json --expect get_weather',
  )
    .requiredOption('--call <n>', "which of the trace's model calls, from 1", wholeNumber(1))
    .requiredOption('--edits <file>', 'laid over the edits that the call was made with')
    .requiredOption('--expect <tool>', "the right tool, or '(none)' for no call")
    .option('--samples <k>', 'for each side', wholeNumber(1, MAX_SAMPLES), DEFAULT_TRIAL_SAMPLES)
    .option('--agent <file>', "ask this agent's model, not the recorded one")
    .option('--temperature <t>', 'for both sides', decimalNumber(0, MAX_TEMPERATURE))
    .option('--shuffle', 'offer the tools in another order in each round')
    .addOption(concurrencyOption())
    .option('--json', 'print the trial')
    .action(async (id: string, options: TryOptions) => {
      const { tryEdits } = await import('../try.ts');
      await tryEdits(id, options);
    });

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
      const { testSuite } = await import('../test-suite.ts');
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
      const { importCases } = await import('../import-cases.ts');
      await importCases(suite, files, options);
    });

  command(
    'suggest <suite>',
    "have a model rewrite a tool's description, and measure the rewrite",
    'suggest weather.suite.json --tool get_weather -o edits.json',
  )
    .requiredOption('--tool <name>', 'the tool to describe')
    .option('--writer <agent>', "this agent's model writes, not the suite's")
    .option('--rounds <n>', 'the most rewrites to try', wholeNumber(1, MAX_ROUNDS), DEFAULT_ROUNDS)
    .option(
      '--seed <n>',
      'fixes which cases are held out',
      wholeNumber(0, MAX_SPLIT_SEED),
      DEFAULT_SPLIT_SEED,
    )
    .option('--samples <k>', "for each case, in place of the suite's", wholeNumber(1, MAX_SAMPLES))
    .addOption(concurrencyOption())
    .option('-o, --output <file>', 'put the rewrite in this edits file, keeping its other edits')
    .option('--dry-run', 'say what would be sent, and send nothing')
    .option('--json', 'print the result')
    .action(async (suite: string, options: SuggestOptions) => {
      const { suggest } = await import('../suggest.ts');
      await suggest(suite, options);
    });
}
