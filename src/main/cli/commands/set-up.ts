import type { ImportServersOptions } from '../import-servers.ts';
import type { SignInOptions } from '../sign-in.ts';
import { reindex } from '../traces.ts';
import type { AddCommand } from './add-command.ts';

export function addSetUpCommands(command: AddCommand): void {
  command(
    'doctor [agent]',
    "check Node, the data folder, and an agent's model and servers",
    'doctor resources/examples/weather.agent.json',
  )
    .option('--json', 'print {ok, checks: [{name, status, detail}]}')
    .action(async (agent: string | undefined, options: { json?: boolean }) => {
      const { doctor } = await import('../doctor.ts');
      await doctor(agent, options);
    });

  command(
    'check-model <agent>',
    "send an agent's model a few probes, and recommend a format",
    'check-model resources/examples/weather.agent.json',
  )
    .option('--json', 'print {model, format, reasons, isPromising, evidence}')
    .action(async (agent: string, options: { json?: boolean }) => {
      const { checkModel } = await import('../check-model.ts');
      await checkModel(agent, options);
    });

  command(
    'sign-in <agent> <server>',
    "sign in to one of an agent's servers with OAuth",
    'sign-in agent.json tracker',
  )
    .option('--no-open', "print the sign-in page's address, and open no browser")
    .option('--json', 'print {issuer, scope, place}')
    .action(async (agent: string, server: string, options: SignInOptions) => {
      const { signIn } = await import('../sign-in.ts');
      await signIn(agent, server, options);
    });

  command(
    'sign-out <agent> <server>',
    "revoke and forget a server's tokens",
    'sign-out agent.json tracker',
  )
    .option('--json', 'print {revoked}')
    .action(async (agent: string, server: string, options: { json?: boolean }) => {
      const { signOutOf } = await import('../sign-in.ts');
      await signOutOf(agent, server, options);
    });

  command(
    'import-servers [agent] [file]',
    "add the servers of another client's config file to an agent; without a file, list those found",
    'import-servers agent.json .vscode/mcp.json',
  )
    .option('--server <names...>', 'only these, even if switched off or named like one of its own')
    .option('--workspace <folder>', "the project's folder, where the file's place does not tell")
    .option('--dry-run', 'show what would be added, and change nothing')
    .option('--json', 'print {servers, skipped, keys}, or without a file [{client, path, servers}]')
    .action(
      async (
        agent: string | undefined,
        file: string | undefined,
        options: ImportServersOptions,
      ) => {
        const { importServers, listConfigs } = await import('../import-servers.ts');
        await (agent && file ? importServers(agent, file, options) : listConfigs(agent, options));
      },
    );

  command(
    'tool-file <file>',
    'serve the tools of a Python, TypeScript or JavaScript file as an MCP server on stdio',
    'tool-file resources/examples/tools/library.py',
  )
    .option('--python <path>', 'the interpreter, in place of a nearby virtual environment')
    .action(async (file: string, { python }: { python?: string }) => {
      const { serveToolFile } = await import('../../tool-files/serve.ts');
      serveToolFile(file, python);
    });

  command(
    'reindex',
    'rebuild steps, findings, totals and the search index from the events',
    'reindex',
  ).action(reindex);

  command('example-server', 'run the example MCP server on stdio', 'example-server').action(
    async () => {
      const { serveExample } = await import('../../example-server/serve.ts');
      serveExample();
    },
  );
}
