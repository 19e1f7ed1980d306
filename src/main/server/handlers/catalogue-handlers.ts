import type { CATALOGUE_CALLS } from '../../../shared/api/catalogue-calls.ts';
import { keepEdits } from '../../catalogue/agent-tools.ts';
import type { Connections } from '../../catalogue/connections.ts';
import type { HandlersOf, Services } from '../services.ts';

export function catalogueHandlers(
  services: Services,
  connections: Connections,
): HandlersOf<typeof CATALOGUE_CALLS> {
  const { store } = services;
  return {
    'catalogue.list': async () => ({
      tools: await store.listTools(await keepEdits(services)),
      connections: connections.list(),
    }),
    async 'catalogue.versions'(tool) {
      await keepEdits(services);
      return store.toolVersions(tool);
    },
    'catalogue.calls': (query) => store.toolCalls(query),
    'catalogue.offers': (tool) => store.toolOffers(tool),
    'catalogue.note': ({ version, note }) => store.noteToolVersion(version, note),
    'catalogue.dismissChange': ({ version, at }) => store.dismissToolChange(version, at),

    async 'catalogue.connect'({ agentPath }) {
      // An edit made by hand was written against the list from before, not the one to come.
      await keepEdits(services);
      return connections.connect(agentPath);
    },
    'catalogue.disconnect': ({ agentPath }) => connections.disconnect(agentPath),
    async 'catalogue.checkArguments'(input) {
      const { validateArguments } = await import('../../agent/validate-arguments.ts');
      return validateArguments(input.schema, input.arguments);
    },
    'catalogue.call': async (request) => ({
      id: await connections.call(request, services.runs.questions.ask),
    }),
  };
}
