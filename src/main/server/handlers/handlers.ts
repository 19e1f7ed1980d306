import { dirname } from 'node:path';
import { COMPARE_CALLS, PRICE_CALLS } from '../../../shared/api/compare-calls.ts';
import type { CALLS } from '../../../shared/api/contract.ts';
import { EXPORT_CALLS } from '../../../shared/api/export-calls.ts';
import { EXPERIMENT_CALLS } from '../../../shared/api/experiment-calls.ts';
import { MODEL_CALLS } from '../../../shared/api/model-calls.ts';
import { SERVER_IMPORT_CALLS } from '../../../shared/api/server-import-calls.ts';
import { SIGN_IN_CALLS } from '../../../shared/api/sign-in-calls.ts';
import { SUGGESTION_CALLS } from '../../../shared/api/suggestion-calls.ts';
import { SUITE_CALLS } from '../../../shared/api/suite-calls.ts';
import { TOOL_FILE_CALLS } from '../../../shared/api/tool-file-calls.ts';
import { resolveServer } from '../../agent/resolve-agent.ts';
import { Analyses } from '../../analysis/analyses.ts';
import { withEditsKept } from '../../catalogue/agent-tools.ts';
import { Connections } from '../../catalogue/connections.ts';
import { undoHandlers } from '../../undo/undo-handlers.ts';
import { catalogueHandlers } from './catalogue-handlers.ts';
import { debugHandlers } from './debug-handlers.ts';
import { keyHandlers } from './key-handlers.ts';
import { lazyHandlers } from './lazy-handlers.ts';
import { proxyHandlers } from './proxy-handlers.ts';
import { mcpServerHandlers } from './mcp-server-handlers.ts';
import { addSamples, addTour } from '../samples.ts';
import { refuseMasked, type HandlersOf, type Services } from '../services.ts';

export type Handlers = HandlersOf<typeof CALLS>;

export function createHandlers(services: Services): Handlers {
  const { store, runs, agents, variables } = services;
  const connections = new Connections(store, variables);
  services.onClose(() => connections.close());
  const analyses = new Analyses(services.home);
  services.onClose(() => analyses.close());
  async function releaseTrace(id: string): Promise<void> {
    await Promise.all([runs.release(id), connections.callOf(id)?.cancel()]);
    await services.proxy.release(id);
  }
  return {
    ...catalogueHandlers(services, connections),
    ...debugHandlers(services, analyses),
    ...analyses.handlers('compare', COMPARE_CALLS),
    ...analyses.handlers('export', EXPORT_CALLS),
    ...lazyHandlers(EXPERIMENT_CALLS, async () =>
      (await import('./experiment-handlers.ts')).experimentHandlers(services),
    ),
    ...keyHandlers(services),
    ...lazyHandlers(MODEL_CALLS, async () =>
      (await import('./model-handlers.ts')).modelHandlers(services),
    ),
    ...lazyHandlers(PRICE_CALLS, async () =>
      (await import('./price-handlers.ts')).priceHandlers(services),
    ),
    ...proxyHandlers(services),
    ...lazyHandlers(SERVER_IMPORT_CALLS, async () =>
      (await import('./server-import-handlers.ts')).serverImportHandlers(services),
    ),
    ...lazyHandlers(SIGN_IN_CALLS, async () =>
      (await import('./sign-in-handlers.ts')).signInHandlers(services),
    ),
    ...mcpServerHandlers(services, connections),
    ...lazyHandlers(SUGGESTION_CALLS, async () =>
      (await import('./suggestion-handlers.ts')).suggestionHandlers(services),
    ),
    ...lazyHandlers(SUITE_CALLS, async () =>
      (await import('./suite-handlers.ts')).suiteHandlers(services),
    ),
    ...lazyHandlers(TOOL_FILE_CALLS, async () =>
      (await import('../../tool-files/handlers.ts')).toolFileHandlers(services, connections),
    ),
    ...undoHandlers(services, { connections, releaseTrace }),

    'traces.list': (query) => store.list(query),
    'traces.count': (query) => store.count(query),
    'traces.findingCodes': () => store.findingCodes(),
    'traces.get': ({ id }) => store.find(id),
    'traces.steps': (query) => store.changedStepsJson(query),
    'traces.events': (query) => store.eventsJson(query),
    'traces.remark': (change) => store.remark(change),
    'traces.tags': () => store.tags(),
    'traces.rename': ({ id, title }) => store.rename(id, title),
    async 'traces.delete'({ id }) {
      await releaseTrace(id);
      await store.delete(id);
    },
    'traces.addSamples': () => addSamples(store),
    'traces.addTour': () => addTour(store),

    'runs.start': async (request) => ({ id: await runs.start(request) }),
    'runs.followUp': ({ id, prompt }) => runs.followUp(id, prompt),
    'runs.cancel': ({ id }) => connections.callOf(id)?.cancel() ?? runs.cancel(id),
    'runs.approve': async ({ id, step, answer }) => runs.approve(id, step, answer),
    'runs.active': async () => [...runs.activeIds(), ...connections.activeIds()],

    'agents.list': () => agents.list(),
    'agents.save': ({ path, agent }) =>
      path ? withEditsKept(services, () => agents.update(path, () => agent)) : agents.create(agent),
    'agents.add': ({ path }) => agents.add(path),
    async 'agents.remove'({ path }) {
      await connections.disconnect(path);
      await agents.remove(path);
      await store.forgetListings(path);
    },
    'agents.editTool': ({ path, tool, edit, note }) =>
      withEditsKept(services, () => agents.editTool(path, tool, edit), { key: tool, note }),

    async 'servers.check'({ name, server: written, agentPath }) {
      const { checkServer } = await import('../../tools/check-server.ts');
      const { server, secrets } = resolveServer(written, variables);
      const baseFolder = agentPath ? dirname(agentPath) : agents.folder;
      return checkServer({ name, server, baseFolder }).catch(refuseMasked(secrets));
    },
  };
}
