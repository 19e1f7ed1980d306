import { hash } from 'node:crypto';
import { resolve } from 'node:path';
import { serverSettingsSchema, type Agent, type ServerSettings } from '../../shared/agent/agent.ts';
import { freeName } from '../../shared/agent/free-name.ts';
import type {
  ConfigOffer,
  ConfigRequest,
  OfferedServer,
} from '../../shared/api/server-import-calls.ts';
import { InputError } from '../../shared/errors.ts';
import { describeIssues } from '../../shared/issues.ts';
import { withHome } from '../files/user-paths.ts';
import type { Variables } from '../secrets/variables.ts';
import { readConfigDocument } from './config-document.ts';
import { convertEntry, type EntryScope } from './convert-entry.ts';
import { moveSecrets } from './move-secrets.ts';
import { VariableNames } from './variable-names.ts';

const REQUIRED_VARIABLE = /\$\{([A-Za-z_]\w*)\}/g;

export interface ReadConfig {
  offer: ConfigOffer;
  /** The values behind each server's `keys`, which stay in the core. */
  secrets: ReadonlyMap<string, string>;
}

/** Bridges such as mcp-remote fill in `${NAME}` from their own `env`. Here that is done for them. */
function withOwnVariables({ args, env, ...rest }: ServerSettings): ServerSettings {
  const own = new Map(Object.entries(env ?? {}));
  const fill = (argument: string) =>
    argument.replace(REQUIRED_VARIABLE, (reference, name: string) => own.get(name) ?? reference);
  return { ...rest, args: args?.map(fill), env };
}

async function describeEntry(value: unknown, scope: EntryScope) {
  const { server, names } = scope;
  const converted = await convertEntry(value, scope);
  const moved = withOwnVariables(moveSecrets(server, converted.settings, names));
  const { data, error } = serverSettingsSchema.safeParse(moved);
  if (error) throw new InputError(`It is malformed: ${describeIssues(error)}.`);
  const text = JSON.stringify(data);
  const used = [...new Set(Array.from(text.matchAll(REQUIRED_VARIABLE), ([, name = '']) => name))];
  return {
    ...converted,
    // Without the keys that are undefined.
    settings: serverSettingsSchema.parse(JSON.parse(text)),
    keys: used.filter((name) => names.secrets.has(name)),
    needs: used
      .filter((name) => !names.isSet(name))
      .map((variable) => ({ variable, about: names.prompts.get(variable) })),
  };
}

/** What a config file would add to an agent whose file is in `agentFolder`. */
export async function readConfig(
  request: ConfigRequest,
  agentFolder: string,
  variables: Variables,
): Promise<ReadConfig> {
  const { name: fileName, entries, inputs } = await readConfigDocument(request.source);
  if (entries.length === 0) {
    throw new InputError(`${fileName} lists no server under "mcpServers" or "servers".`);
  }
  const chosenFolder = request.workspace && resolve(withHome(request.workspace));
  const names = new VariableNames(variables);
  const offer: ConfigOffer = { servers: [], skipped: [], assumedWorkspace: null };
  const seen = new Set<string>();

  for (const { name: written, value, workspace: known } of entries) {
    // An agent file cannot hold an empty name, nor this one.
    const server = written.trim().replace(/^__proto__$/, 'proto') || 'server';
    const workspace = () => known ?? (offer.assumedWorkspace = chosenFolder ?? agentFolder);
    try {
      const scope = { server, workspace, project: known ?? chosenFolder, inputs, names };
      const { disabled, ...described } = await describeEntry(value, scope);
      const identity = JSON.stringify([server, described.settings]);
      if (seen.has(identity)) continue;
      seen.add(identity);
      const name = freeName(server, [...request.taken, ...offer.servers.map((one) => one.name)]);
      offer.servers.push({
        id: hash('sha256', name + identity),
        name,
        renamedFrom: name === written ? undefined : written,
        suggested: !disabled && !request.taken.includes(server),
        ...described,
      });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      offer.skipped.push({ name: written, reason: error.message });
    }
  }
  return { offer, secrets: names.secrets };
}

/** Keeps these servers' secrets, and the values that the user gave for what they need. */
export function keepSecrets(
  servers: readonly OfferedServer[],
  values: ReadonlyMap<string, string>,
  variables: Variables,
) {
  const used = servers.flatMap(({ keys, needs }) => [...keys, ...needs.map((one) => one.variable)]);
  return [...values]
    .filter(([name]) => used.includes(name))
    .map(([name, value]) => ({ name, place: variables.remember(name, value) }));
}

export function withServers(agent: Agent, servers: readonly OfferedServer[]): Agent {
  const clash = servers.find(({ name }) => Object.hasOwn(agent.mcpServers ?? {}, name));
  if (clash) throw new InputError(`The agent already has a server named "${clash.name}".`);
  const added = Object.fromEntries(servers.map(({ name, settings }) => [name, settings]));
  return { ...agent, mcpServers: { ...agent.mcpServers, ...added } };
}
