import { Option } from 'commander';
import type { Upstream } from '../../../shared/proxy/settings.ts';
import { dataFolder } from '../../data-folder.ts';
import type { RecordOptions } from '../record.ts';
import type { RunOptions } from '../run.ts';
import type { TapOptions } from '../tap.ts';
import type { AddCommand } from './add-command.ts';
import { approveOption, formatOption, portNumber, upstreamOption } from './options.ts';

export function addRecordingCommands(command: AddCommand): void {
  command('serve', 'serve the app to a browser', 'serve --port 0 --no-open --json')
    .option('--port <port>', 'the port on 127.0.0.1; 0 picks a free one', portNumber)
    .addOption(upstreamOption('forward /proxy/NAME/... to URL/..., and record it'))
    .option('--no-open', 'do not open a browser')
    .option('--json', 'print {url, origin, token} in one line when ready', false)
    .action(
      async (options: { port?: number; open: boolean; json: boolean; upstream?: Upstream[] }) => {
        const { serve } = await import('../serve.ts');
        await serve({ ...options, upstreams: options.upstream, home: dataFolder() });
      },
    );

  command(
    'run <agent> <prompt>',
    'run an agent file and record the run',
    'run resources/examples/weather.agent.json "What is the weather in Oslo?"',
  )
    .addOption(formatOption())
    .addOption(approveOption().default('safe'))
    .option('--json', 'print the report')
    .action(async (agent: string, prompt: string, options: RunOptions) => {
      const { run } = await import('../run.ts');
      await run(agent, prompt, options);
    });

  command(
    'record <command...>',
    'run a command with its model calls going through the proxy',
    'record -- python agent.py',
  )
    .usage('[options] -- <command...>')
    .addOption(upstreamOption('where the calls for openai or anthropic go'))
    .option('--edits <file>', "apply this file's description edits in flight")
    .addOption(
      new Option('--replay <id>', 'answer from this trace, and ask no model').conflicts([
        'upstream',
        'edits',
      ]),
    )
    .option('--json', "print {status, traces: [report]}; the command's output goes to stderr")
    .action(async (words: string[], options: RecordOptions) => {
      const { record } = await import('../record.ts');
      await record(words, options);
    });

  command(
    'tap [command...]',
    'stand between an MCP client and a server, and record',
    'tap --edits edits.json -- npx -y @modelcontextprotocol/server-everything',
  )
    .usage('[options] -- COMMAND... | --url URL')
    .option('--edits <file>', 'show the client the tools with these edits')
    .option('--name <name>', "the server's name in the trace; its own unless given")
    .option('--url <url>', 'an HTTP server, in place of a command')
    .option('--port <port>', 'with --url, the port on 127.0.0.1', portNumber)
    .option('--json', 'with --url, print {url} in one line when ready')
    .action(async (words: string[], options: TapOptions) => {
      const { tap } = await import('../tap.ts');
      await tap(words, options);
    });

  command('import <files...>', 'add traces and logs, in any known format', 'import session.jsonl')
    .option('--json', 'print {traces: [report]}')
    .action(async (files: string[], options: { json?: boolean }) =>
      (await import('../import.ts')).importTraces(files, options),
    );
}
