import { DEFAULT_TRIAL_SAMPLES, MAX_SAMPLES } from '../../shared/experiment/plan.ts';
import {
  concurrencyOption,
  decimalNumber,
  wholeNumber,
  type AddCommand,
} from './define-command.ts';
import type { TryOptions } from './try.ts';

const MAX_TEMPERATURE = 5;

export function addTryCommand(command: AddCommand): void {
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
      const { tryEdits } = await import('./try.ts');
      await tryEdits(id, options);
    });
}
