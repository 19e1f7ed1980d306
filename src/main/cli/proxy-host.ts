import type { SessionRequest } from '../../shared/api/proxy-calls.ts';
import { messageOf } from '../../shared/errors.ts';
import type { ProxySettings } from '../../shared/proxy/settings.ts';
import type { TraceSummary } from '../../shared/trace/summary.ts';
import { PROXY_PREFIX } from '../proxy/route.ts';
import { DEFAULT_PORT, findRunningCore, type CoreAddress } from '../server/address.ts';
import { listenOnLoopback } from '../server/listen.ts';
import type { Store } from '../store/store.ts';
import { callCore } from '../server/call-core.ts';
import { printable, tell } from './terminal.ts';

export interface CommandSession {
  /** One for each upstream that was asked for. */
  baseUrls: string[];
  /** Ends the session's traces, and gives them. */
  close(): Promise<TraceSummary[]>;
}

/** The proxy that a command's calls go through. */
export interface ProxyHost {
  isApp: boolean;
  settings: ProxySettings;
  linkTo(traceId: string): string;
  openSession(request: SessionRequest): Promise<CommandSession>;
}

const onFault = (error: unknown) => tell(`loopscope: ${printable(messageOf(error))}`);

async function runningApp(core: CoreAddress): Promise<ProxyHost> {
  return {
    isApp: true,
    settings: await callCore(core, 'proxy.state', {}),
    linkTo: (id) => `${core.origin}/?trace=${id}#token=${core.token}`,
    async openSession(request) {
      const { id, names } = await callCore(core, 'proxy.openSession', request);
      const lost = () => {
        tell(
          'loopscope: the app stopped while the command ran. See "loopscope ls" for its traces.',
        );
        return [];
      };
      return {
        baseUrls: names.map((name) => core.origin + PROXY_PREFIX + name),
        close: () => callCore(core, 'proxy.closeSession', { id }).catch(lost),
      };
    },
  };
}

/** Not a whole core: the app could attach to that, and would lose it when the command ends. */
async function ownProxy(home: string, store: Store): Promise<ProxyHost> {
  // There is no page from which to let a held request go.
  const settings = { ...(await store.proxySettings()), hold: 'off' as const };
  return {
    isApp: false,
    settings,
    linkTo: (id) => `http://127.0.0.1:${DEFAULT_PORT}/?trace=${id}`,
    async openSession(request) {
      const { ModelProxy } = await import('../proxy/model-proxy.ts');
      const { createProxyServer } = await import('../proxy/proxy-server.ts');
      const proxy = new ModelProxy({ home, store, settings, onFault });
      const { id, names } = await proxy.openSession(request);
      const server = createProxyServer(proxy, (_, response) => response.writeHead(404).end());
      const port = await listenOnLoopback(server, 0);
      return {
        baseUrls: names.map((name) => `http://127.0.0.1:${port}${PROXY_PREFIX}${name}`),
        async close() {
          const traces = await proxy.closeSession(id);
          server.close().closeAllConnections();
          await proxy.close();
          return traces;
        },
      };
    },
  };
}

export async function findProxyHost(home: string, store: Store): Promise<ProxyHost> {
  const core = await findRunningCore(home);
  return core ? runningApp(core) : ownProxy(home, store);
}
