import { dirname, resolve } from 'node:path';
import { serverReach } from '../../shared/agent/recorded-agent.ts';
import { KEY_PLACES } from '../../shared/api/key-calls.ts';
import type { ConfigOffer, OfferedServer } from '../../shared/api/server-import-calls.ts';
import { InputError } from '../../shared/errors.ts';
import { plural } from '../../shared/text.ts';
import { readAgentFile, updateAgentFile } from '../agent/agent-file.ts';
import { Variables } from '../secrets/variables.ts';
import { keepSecrets, readConfig, withServers } from '../server-configs/import-servers.ts';
import { findConfigs } from '../server-configs/usual-places.ts';
import { print, printable, printJson, styled, tell } from './terminal.ts';

export interface ImportServersOptions {
  server?: string[];
  workspace?: string;
  dryRun?: boolean;
  json?: boolean;
}

export async function listConfigs(agentPath: string | undefined, { json }: ImportServersOptions) {
  const found = await findConfigs([resolve(dirname(agentPath ?? '.')), process.cwd()]);
  if (json) return printJson(found);
  for (const { client, path, servers } of found) {
    const count = servers === null ? 'unreadable' : plural(servers, 'server');
    print(printable(`${client.padEnd(16)}${count.padEnd(12)}${path}`));
  }
  if (found.length === 0) tell('No config file with a server is in its usual place.');
  tell('To import one: loopscope import-servers AGENT_FILE CONFIG_FILE');
}

const writtenName = ({ name, renamedFrom }: OfferedServer) => renamedFrom ?? name;

function choose({ servers, skipped }: ConfigOffer, wanted: string[] | undefined) {
  if (!wanted) {
    const passedOver = servers
      .filter(({ suggested }) => !suggested)
      .map((server) => ({
        name: writtenName(server),
        reason:
          'It is switched off, or the agent has one of that name. Name it with --server to add it.',
      }));
    return {
      servers: servers.filter(({ suggested }) => suggested),
      skipped: [...skipped, ...passedOver],
    };
  }
  const absent = wanted.find((name) => !servers.map(writtenName).includes(name));
  if (absent === undefined) {
    return {
      servers: servers.filter((server) => wanted.includes(writtenName(server))),
      skipped: [],
    };
  }
  const { reason = 'The file has no such server.' } =
    skipped.find(({ name }) => name === absent) ?? {};
  throw new InputError(`Cannot import "${absent}". ${reason}`);
}

function serverText({ name, settings, notes, needs }: OfferedServer): string {
  const reach = serverReach([name, settings]);
  const needed = needs.map(
    ({ variable, about }) =>
      `Needs ${variable}${about ? ` (${about})` : ''}: export it, or keep it in the app.`,
  );
  const lines = [`${reach.verb} ${reach.target}`, ...reach.details, ...needed, ...notes];
  return [styled('bold', reach.name), ...lines.map((line) => `  ${printable(line)}`)].join('\n');
}

export async function importServers(
  agentPath: string,
  path: string,
  options: ImportServersOptions,
) {
  const file = await readAgentFile(agentPath);
  const variables = new Variables();
  const taken = Object.keys(file.agent.mcpServers ?? {});
  const request = { source: { path }, workspace: options.workspace, taken };
  const { offer, secrets } = await readConfig(request, dirname(file.path), variables);
  const { servers, skipped } = choose(offer, options.server);
  const changes = !options.dryRun && servers.length > 0;
  const keys = changes ? keepSecrets(servers, secrets, variables) : [];
  if (changes) await updateAgentFile(file, withServers(file.agent, servers));
  if (offer.servers.length === 0) process.exitCode = 1;
  if (offer.assumedWorkspace !== null && options.workspace === undefined) {
    tell(
      printable(
        `The project's folder is taken to be ${offer.assumedWorkspace}. Give another with --workspace.`,
      ),
    );
  }
  if (options.json) return printJson({ servers, skipped, keys });

  for (const server of servers) print(`${serverText(server)}\n`);
  for (const { name, reason } of skipped) print(printable(`Skipped ${name}. ${reason}`));
  for (const [place, where] of Object.entries(KEY_PLACES)) {
    const names = keys.filter((key) => key.place === place).map(({ name }) => name);
    if (names.length > 0) print(`Kept ${names.join(', ')} in ${where}.`);
  }
  const verb = options.dryRun ? 'Would add' : 'Added';
  print(
    printable(`${verb} ${plural(servers.length, 'server')} to ${agentPath}. Nothing was started.`),
  );
}
