import type { ForkOptions, ResumeOptions } from '../continue-run.ts';
import type { ReplayOptions } from '../replay.ts';
import type { AddCommand } from './add-command.ts';
import { approveOption, formatOption, wholeNumber } from './options.ts';

export function addDebuggingCommands(command: AddCommand): void {
  command(
    'replay <id-or-file>',
    'run the loop against a recording, with no network, key or tool',
    'replay umbrella.loopscope --agent weather.agent.json',
  )
    .option('--agent <file>', "use this agent's present prompt and tool list")
    .option('--json', 'print the report, with the divergence')
    .action(async (source: string, options: ReplayOptions) => {
      const { replayTrace } = await import('../replay.ts');
      await replayTrace(source, options);
    });

  command(
    'fork <id>',
    'continue live from just before a model call, as a new trace',
    'fork 3fa8 --call 1 --edits edits.json',
  )
    .requiredOption('--call <n>', "which of the trace's model calls, from 1", wholeNumber(1))
    .option('--edits <file>', 'laid over the edits in force')
    .option('--agent <file>', "use this agent's settings, not the recorded ones")
    .option('--system <text>', 'use this system prompt')
    .addOption(formatOption())
    .option('--recorded', 'answer a call from the recording where its tool and arguments match')
    .addOption(approveOption().default('safe'))
    .option('--json', 'print the report')
    .action(async (id: string, options: ForkOptions) => {
      const { fork } = await import('../continue-run.ts');
      await fork(id, options);
    });

  command(
    'resume <id>',
    'go on with a run that was interrupted, cancelled or failed',
    'resume 3fa8',
  )
    .addOption(approveOption())
    .option('--json', 'print the report')
    .action(async (id: string, options: ResumeOptions) => {
      const { resume } = await import('../continue-run.ts');
      await resume(id, options);
    });
}
