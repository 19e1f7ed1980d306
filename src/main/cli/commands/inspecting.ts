import { Option } from 'commander';
import { severitySchema } from '../../../shared/trace/decision.ts';
import { EXPORTERS } from '../../exporters/registry.ts';
import type { DiffOptions } from '../diff.ts';
import type { ExportOptions } from '../export.ts';
import { list, show } from '../traces.ts';
import type { AddCommand } from './add-command.ts';
import { wholeNumber } from './options.ts';

const DEFAULT_LIST_LIMIT = 50;

const collect = (value: string, earlier: string[] = []) => [...earlier, value];

export function addInspectingCommands(command: AddCommand): void {
  command('ls', 'list traces, newest first', 'ls --search umbrella')
    .option('--search <text>', 'only traces that have all these words')
    .option('--tag <tag>', 'only traces that have this tag')
    .option('--finding <code>', 'only traces that have a finding with this code')
    .addOption(
      new Option(
        '--severity <level>',
        'only traces that have a finding this bad, or worse',
      ).choices(severitySchema.options),
    )
    .option('--limit <count>', 'how many to list', wholeNumber(1), DEFAULT_LIST_LIMIT)
    .option('--json', 'print an array')
    .action(list);

  command('show <id>', 'print a trace; a unique start of its id will do', 'show 3fa8 --request 1')
    .option('--request <n>', 'print the exact body of that model call', wholeNumber(1))
    .option('--json', 'print the report')
    .action(show);

  command(
    'diff <before> <after>',
    'compare two traces: what went in, and what came out',
    'diff 3fa8 9c1e --exit-code',
  )
    .option('--exit-code', 'exit with 1 when the runs differ')
    .option('--json', 'print {same, changes}, with whole texts')
    .action(async (before: string, after: string, options: DiffOptions) => {
      const { diff } = await import('../diff.ts');
      await diff({ before, after }, options);
    });

  command('export <id>', 'write a trace as one file', 'export 3fa8 -o umbrella.loopscope')
    .option('-o, --output <file>', 'the file to write; - for standard output')
    .addOption(
      new Option('--as <format>', 'the format').choices([...EXPORTERS.keys()]).default('loopscope'),
    )
    .option('--call <n>', 'the model call, for a format that holds one', wholeNumber(1))
    .addOption(
      new Option('--to <url>', 'send it to a service that takes the format').conflicts([
        'output',
        'call',
      ]),
    )
    .option('--header <line>', 'with --to, a header as "Name: value"; repeatable', collect)
    .option('--redact', 'mask keys, tokens and passwords')
    .option('--pattern <regex>', 'mask what this matches too; repeatable', collect)
    .addOption(
      new Option('--preview', 'list what would be masked, and export nothing').conflicts([
        'output',
        'to',
      ]),
    )
    .option('--json', 'print {id, file}, with `redacted` if anything was to be masked')
    .action(async (id: string, options: ExportOptions) => {
      const { exportTrace } = await import('../export.ts');
      await exportTrace(id, options);
    });
}
