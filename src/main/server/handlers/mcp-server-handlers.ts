import type { SERVER_CALLS } from '../../../shared/api/server-calls.ts';
import type { Connections } from '../../catalogue/connections.ts';
import { keepEdits } from '../../catalogue/agent-tools.ts';
import type { HandlersOf, Services } from '../services.ts';

export function mcpServerHandlers(
  services: Services,
  connections: Connections,
): HandlersOf<typeof SERVER_CALLS> {
  return {
    'servers.statuses': async () => connections.statuses(),
    async 'servers.connect'({ agentPath, server }) {
      await keepEdits(services);
      await connections.connect(agentPath, server);
    },
    'servers.disconnect': ({ agentPath, server }) => connections.disconnect(agentPath, server),
    'servers.log': async ({ afterSeq, ...server }) => connections.log(server, afterSeq),
    'servers.resources': (server) => connections.browse(server, (it) => it.resources()),
    'servers.readResource': ({ uri, variables, ...server }) =>
      connections.browse(server, (it) => it.read(uri, variables)),
    'servers.prompts': (server) => connections.browse(server, (it) => it.prompts()),
    'servers.getPrompt': ({ name, arguments: args, ...server }) =>
      connections.browse(server, (it) => it.prompt(name, args)),
    'servers.answer': async ({ step, ...answer }) => services.runs.questions.answer(step, answer),
  };
}
