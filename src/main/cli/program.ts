import { existsSync } from 'node:fs';
import { Command } from 'commander';
import { InputError } from '../../shared/errors.ts';
import { nearestName } from '../../shared/findings/nearest-name.ts';
import { dataFolder } from '../data-folder.ts';
import { VERSION } from '../version.ts';
import { commandMaker } from './commands/add-command.ts';
import { addDebuggingCommands } from './commands/debugging.ts';
import { addFixingCommands } from './commands/fixing.ts';
import { addInspectingCommands } from './commands/inspecting.ts';
import { addRecordingCommands } from './commands/recording.ts';
import { addSetUpCommands } from './commands/set-up.ts';
import { styled } from './terminal.ts';

const GROUPS = [
  ['Record:', addRecordingCommands],
  ['Inspect:', addInspectingCommands],
  ['Debug:', addDebuggingCommands],
  ['Fix tools:', addFixingCommands],
  ['Set up:', addSetUpCommands],
] as const;

const HELP_FOOTER = `
Example:
  loopscope umbrella.loopscope

LOOPSCOPE_HOME names the data folder. NO_COLOR turns colour off.`;

function refuseMistypedCommand(files: string[], program: Command): void {
  const word = files.find((file) => /^\w[\w-]*$/.test(file) && !existsSync(file));
  if (!word) return;
  const nearest = nearestName(
    word,
    program.commands.map((command) => command.name()),
  );
  const hint = nearest ? `Did you mean "loopscope ${nearest}"?` : 'See "loopscope --help".';
  throw new InputError(`"${word}" is neither a command nor a file. ${hint}`);
}

async function openWithFiles(files: string[]): Promise<void> {
  const imported = files.length > 0 ? (await import('./import.ts')).importFiles(files) : null;
  if (imported && !imported.isComplete) return;
  const { openApp } = await import('./open-app.ts');
  await openApp({ home: dataFolder(), traceId: imported?.traces.at(-1)?.id }, files);
}

export function createProgram(): Command {
  const program: Command = new Command('loopscope')
    .description('A local debugger for tool-calling agents. Without a command, opens the app.')
    .usage('[files...] | <command> [options]')
    .version(VERSION)
    .exitOverride()
    .configureHelp({
      styleTitle: (title) => styled('bold', title),
      subcommandTerm: (command) => command.name(),
    })
    .argument('[files...]', 'trace files to import and show')
    .addHelpText('after', HELP_FOOTER)
    .action((files: string[]) => {
      refuseMistypedCommand(files, program);
      return openWithFiles(files);
    });

  for (const [heading, addCommands] of GROUPS) {
    addCommands(commandMaker(program.commandsGroup(heading)));
  }

  program.command('fixed-tools <json>', { hidden: true }).action(async (json: string) => {
    const { serveFixedTools } = await import('../tool-files/serve.ts');
    serveFixedTools(json);
  });

  return program.helpCommand('help [command]', "list a command's flags, with an example");
}
