import { createProgram } from '../program.ts';

/** The name of the command that these words would run. Throws if its flags or arguments are wrong. */
export function parseCommandLine(words: string[]): string {
  const program = createProgram();
  let name = '';
  for (const command of [program, ...program.commands]) {
    command.configureOutput({ writeErr() {} }).action(() => void (name = command.name()));
  }
  program.parse(words, { from: 'user' });
  return name;
}
