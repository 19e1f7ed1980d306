import { MAX_SAMPLES } from '../../shared/experiment/plan.ts';
import {
  DEFAULT_ROUNDS,
  DEFAULT_SPLIT_SEED,
  MAX_ROUNDS,
  MAX_SPLIT_SEED,
} from '../../shared/suggestion/suggestion.ts';
import type { SuggestOptions } from './suggest.ts';
import { concurrencyOption, wholeNumber, type AddCommand } from './define-command.ts';

export function addSuggestCommand(command: AddCommand): void {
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
      const { suggest } = await import('./suggest.ts');
      await suggest(suite, options);
    });
}
