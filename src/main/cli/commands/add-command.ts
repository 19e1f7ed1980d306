import type { Command } from 'commander';

/**
 * Declares a command, which cannot be done without an example. Its action imports the code that
 * does the work, so that no command waits for another's to load.
 */
export type AddCommand = (usage: string, description: string, example: string) => Command;

export function commandMaker(program: Command): AddCommand {
  return (usage, description, example) =>
    program
      .command(usage)
      .description(description)
      .addHelpText('after', `\nExample:\n  loopscope ${example}`);
}
