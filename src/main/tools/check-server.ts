import { AGENT_DEFAULTS, type ServerSettings } from '../../shared/agent/agent.ts';
import type { CallOutput } from '../../shared/api/contract.ts';
import { InputError, messageOf } from '../../shared/errors.ts';
import type { EventDraft } from '../../shared/trace/event.ts';
import { createToolbox } from './toolbox.ts';

interface ServerToCheck {
  name: string;
  server: ServerSettings;
  baseFolder: string;
}

/** Connects, lists the tools and disconnects. Nothing is stored. */
export async function checkServer({
  name,
  server,
  baseFolder,
}: ServerToCheck): Promise<CallOutput<'servers.check'>> {
  let found: EventDraft<'discovery.ended'> | undefined;
  const toolbox = createToolbox({
    servers: { [name]: server },
    baseFolder,
    toolTimeoutMs: AGENT_DEFAULTS.toolTimeoutSeconds * 1000,
    sink: {
      record(event) {
        if (event.type === 'discovery.ended') found = event;
      },
      committed: async () => {},
    },
  });
  try {
    const tools = await toolbox.list(new AbortController().signal);
    return {
      tools: tools.map(({ definition }) => definition),
      protocolVersion: found?.serverInfo?.protocolVersion ?? null,
      notes: found?.notes ?? [],
    };
  } catch (error) {
    throw new InputError(messageOf(error));
  } finally {
    await toolbox.close();
  }
}
