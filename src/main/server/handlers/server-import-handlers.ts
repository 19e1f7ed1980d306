import { dirname } from 'node:path';
import type {
  ConfigRequest,
  SERVER_IMPORT_CALLS,
} from '../../../shared/api/server-import-calls.ts';
import { InputError } from '../../../shared/errors.ts';
import { keepSecrets, readConfig, withServers } from '../../server-configs/import-servers.ts';
import { findConfigs } from '../../server-configs/usual-places.ts';
import type { HandlersOf, Services } from '../services.ts';

export function serverImportHandlers({
  agents,
  variables,
}: Services): HandlersOf<typeof SERVER_IMPORT_CALLS> {
  const folderOf = (agentPath: string | undefined) =>
    agentPath ? dirname(agentPath) : agents.folder;
  const read = (request: ConfigRequest) =>
    readConfig(request, folderOf(request.agentPath), variables);
  return {
    'serverImport.find': ({ agentPath }) => findConfigs([folderOf(agentPath), process.cwd()]),
    'serverImport.read': async (request) => (await read(request)).offer,
    async 'serverImport.accept'({ ids, values, save, ...request }) {
      const { offer, secrets } = await read(request);
      const servers = offer.servers.filter(({ id }) => ids.includes(id));
      if (servers.length < new Set(ids).size) {
        throw new InputError('The servers have changed since they were shown. Look at them again.');
      }
      const given = values.map(({ variable, value }) => [variable, value] as const);
      const keys = keepSecrets(servers, new Map([...given, ...secrets]), variables);
      if (save) {
        if (!request.agentPath) throw new InputError('Name the agent to add the servers to.');
        await agents.update(request.agentPath, (agent) => withServers(agent, servers));
      }
      return { servers, keys };
    },
  };
}
