import type { Agent, ServerSettings } from '../../shared/agent/agent.ts';
import { MASK } from '../../shared/agent/masked.ts';
import { mapOAuthTexts, OAUTH_SECRET_FIELDS } from '../../shared/agent/oauth-settings.ts';
import { InputError } from '../../shared/errors.ts';
import { serversOf } from '../../shared/tool-files/servers.ts';
import { mapFileVariables } from '../../shared/tool-files/settings.ts';
import { secretsInAgent, secretsInValue } from '../secrets/find-secrets.ts';
import type { Variables } from '../secrets/variables.ts';

const VARIABLE = /\$\{(?:env:)?([A-Za-z_]\w*)(?::-([^}]*))?\}/g;
const ONLY_A_VARIABLE = /^(?:\w+ )?\$\{[\w:]+\}$/;

export interface ResolvedAgent {
  /** With every `${VARIABLE}` filled in, and its other tools among its servers. Never stored. */
  agent: Agent;
  apiKey: string | undefined;
  secrets: string[];
}

function mapValues<From, To>(
  record: Record<string, From> | undefined,
  change: (value: From) => To,
) {
  return (
    record && Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value)]))
  );
}

export function resolveAgent(written: Agent, variables: Variables): ResolvedAgent {
  const apiKey =
    written.model.api === 'builtin' ? undefined : variables.apiKey(written.model.apiKeyEnv);
  const secrets = secretsInValue('key', apiKey ?? '');

  const expand = (text: string) =>
    text.replace(VARIABLE, (reference, name: string, fallback: string | undefined) => {
      const value = variables.get(name) ?? fallback;
      if (value === undefined)
        throw new InputError(
          `The agent uses ${reference}, but ${name} is not set. Set it, or add it under Kept keys on the Agents page.`,
        );
      // An address stays readable, since errors name it; its password is found below.
      if (!URL.canParse(value)) secrets.push(...secretsInValue(name, value));
      return value;
    });
  const expandServer = (server: ServerSettings): ServerSettings => ({
    ...server,
    command: server.command && expand(server.command),
    args: server.args?.map(expand),
    cwd: server.cwd && expand(server.cwd),
    roots: server.roots?.map(expand),
    url: server.url && expand(server.url),
    env: mapValues(server.env, expand),
    headers: mapValues(server.headers, expand),
    oauth: mapOAuthTexts(server.oauth, expand),
  });

  const agent = {
    ...written,
    model: { ...written.model, baseUrl: written.model.baseUrl && expand(written.model.baseUrl) },
    mcpServers: mapValues(serversOf(written), expandServer),
    toolFiles: undefined,
    fixedTools: undefined,
  };
  return { agent, apiKey, secrets: [...secrets, ...secretsInAgent(agent)] };
}

/** The settings as a trace keeps them: of `env` and `headers`, only names and variable names. */
export function snapshotOf(written: Agent): Agent {
  const hide = (value: string) => (ONLY_A_VARIABLE.test(value) ? value : MASK);
  return {
    ...written,
    ...(written.toolFiles && {
      toolFiles: mapFileVariables(written.toolFiles, (env) => mapValues(env, hide)),
    }),
    mcpServers: mapValues(written.mcpServers, (server) => ({
      ...server,
      env: mapValues(server.env, hide),
      headers: mapValues(server.headers, hide),
      oauth: mapOAuthTexts(server.oauth, (value, field) =>
        OAUTH_SECRET_FIELDS.includes(field) ? hide(value) : value,
      ),
    })),
  };
}

/** One server's settings with their variables filled in. No model's key is needed for that. */
export function resolveServer(written: ServerSettings, variables: Variables) {
  const { agent, secrets } = resolveAgent(
    { model: { api: 'builtin' }, mcpServers: { server: written } },
    variables,
  );
  return { server: agent.mcpServers?.server ?? written, secrets };
}
