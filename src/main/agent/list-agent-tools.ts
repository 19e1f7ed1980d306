import { dirname } from 'node:path';
import { InputError, messageOf } from '../../shared/errors.ts';
import { Masker } from '../secrets/masker.ts';
import type { Variables } from '../secrets/variables.ts';
import { checkServer } from '../tools/check-server.ts';
import type { AgentFile } from './agent-file.ts';
import { resolveAgent } from './resolve-agent.ts';

/** Starts the agent's servers, lists their tools and ends them all, even if one fails. */
export async function listAgentTools({ agent, path }: AgentFile, variables: Variables) {
  // Listing needs no model, so a missing key must not stop it.
  const resolved = resolveAgent({ ...agent, model: { api: 'builtin' } }, variables);
  const { secrets } = resolved;
  const listings = await Promise.allSettled(
    Object.entries(resolved.agent.mcpServers ?? {}).map(async ([name, server]) => ({
      server: name,
      ...(await checkServer({ name, server, baseFolder: dirname(path) })),
    })),
  );
  const servers = listings.map((listing) => {
    if (listing.status === 'fulfilled') return listing.value;
    throw new InputError(new Masker(secrets).text(messageOf(listing.reason)));
  });
  const tools = servers.flatMap(({ server, tools: definitions }) =>
    definitions.map((definition) => ({ server, definition })),
  );
  return { servers, tools, secrets };
}
