import { dirname } from 'node:path';
import { modelLabel, type Agent } from '../../shared/agent/agent.ts';
import { unusedEdits } from '../../shared/agent/offer-tools.ts';
import { messageOf } from '../../shared/errors.ts';
import { nearestName } from '../../shared/findings/nearest-name.ts';
import { FORMATS } from '../../shared/formats/registry.ts';
import { formatDuration, plural } from '../../shared/text.ts';
import { serversOf } from '../../shared/tool-files/servers.ts';
import { textMessage } from '../../shared/trace/message.ts';
import type { ServerTool } from '../../shared/trace/tool.ts';
import { fitRequest } from '../../shared/wire/fit-request.ts';
import { without } from '../../shared/wire/values.ts';
import { readAgentFile, type AgentFile } from '../agent/agent-file.ts';
import { resolveAgent, type ResolvedAgent } from '../agent/resolve-agent.ts';
import { askAside, createModel } from '../models/create-model.ts';
import { listModels } from '../models/list-models.ts';
import { Masker } from '../secrets/masker.ts';
import type { Variables } from '../secrets/variables.ts';
import { checkServer } from '../tools/check-server.ts';
import { check, passed, warned, type Check } from './check.ts';

const GREETING = 'Reply with one word: ready';
/** A local server may have to load the model first. */
const MODEL_TIMEOUT_SECONDS = 120;

/** Resolves one part of the agent alone, so that a variable which another lacks does not fail it. */
async function checkPart(
  name: string,
  part: Agent,
  variables: Variables,
  look: (resolved: ResolvedAgent) => Promise<Omit<Check, 'name'>>,
): Promise<Check> {
  let secrets: string[] = [];
  const result = await check(name, () => {
    const resolved = resolveAgent(part, variables);
    ({ secrets } = resolved);
    return look(resolved);
  });
  return { ...result, detail: new Masker(secrets).text(result.detail) };
}

async function greet({ agent, apiKey }: ResolvedAgent): Promise<void> {
  const params = without(agent.model.params ?? {}, ['tool_choice', 'parallel_tool_calls']);
  const settings = { ...agent.model, params, maxRetries: 0 };
  const timeoutMs = (agent.timeouts?.modelSeconds ?? MODEL_TIMEOUT_SECONDS) * 1000;
  const request = FORMATS.tools.render({
    system: undefined,
    template: undefined,
    tools: [],
    history: [{ kind: 'user', message: textMessage('user', GREETING) }],
  });
  const model = createModel({ settings, format: 'tools', apiKey, timeoutMs });
  await askAside(model, fitRequest(request, settings), new AbortController().signal);
}

async function nameHint({ agent: { model }, apiKey }: ResolvedAgent): Promise<string> {
  const names = await listModels({ ...model, apiKey }).catch((): string[] => []);
  if (!model.name || names.length === 0 || names.includes(model.name)) return '';
  const nearest = nearestName(model.name, names);
  const guess = nearest ? ` Did you mean ${nearest}?` : '';
  return ` The server's list of models has no ${model.name}.${guess}`;
}

function checkModel({ model, timeouts }: Agent, variables: Variables): Promise<Check> {
  return checkPart('Model', { model, timeouts }, variables, async (resolved) => {
    const startedAt = performance.now();
    await greet(resolved).catch(async (error: unknown) => {
      throw new Error(messageOf(error) + (await nameHint(resolved)));
    });
    const time = formatDuration(performance.now() - startedAt);
    return passed(`${modelLabel(model)} answered in ${time}`);
  });
}

async function checkServers({ agent, path }: AgentFile, variables: Variables): Promise<Check[]> {
  const found: ServerTool[] = [];
  const checks = await Promise.all(
    Object.entries(serversOf(agent) ?? {}).map(([name, written]) => {
      const part: Agent = { model: { api: 'builtin' }, mcpServers: { [name]: written } };
      return checkPart(`Server ${name}`, part, variables, async (resolved) => {
        const server = resolved.agent.mcpServers?.[name] ?? written;
        const listing = await checkServer({ name, server, baseFolder: dirname(path) });
        for (const definition of listing.tools) found.push({ server: name, definition });
        const facts = `${plural(listing.tools.length, 'tool')}, MCP ${listing.protocolVersion ?? 'of an unknown version'}`;
        const notes = listing.notes.filter(({ severity }) => severity !== 'info');
        if (notes.length === 0 && listing.tools.length > 0) return passed(facts);
        return warned([facts, ...notes.map(({ message }) => message)].join('\n'));
      });
    }),
  );
  // With a server down, its tools' edits would look unused.
  if (checks.some(({ status }) => status === 'error')) return checks;
  const unused = unusedEdits(found, agent.edits ?? {});
  if (unused.length === 0) return checks;
  const detail = `No server has a tool or parameter for: ${unused.join(', ')}`;
  return [...checks, { name: 'Edits', ...warned(detail) }];
}

/** Sends the model one short message, and lists each server's tools. Calls no tool. */
export async function* agentChecks(path: string, variables: Variables): AsyncGenerator<Check> {
  const file = await readAgentFile(path);
  yield { name: 'Agent', ...passed(`${file.name}, in ${file.path}`) };
  const servers = checkServers(file, variables);
  yield await checkModel(file.agent, variables);
  yield* await servers;
}
