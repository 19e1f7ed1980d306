import type { Server } from 'node:http';
import { getRequestListener } from '@hono/node-server';
import type { Upstream } from '../../shared/proxy/settings.ts';
import { AgentLibrary } from '../agent/agent-library.ts';
import { Runs } from '../agent/runs.ts';
import { Experiments } from '../experiments/experiments.ts';
import { Uploads } from '../importers/uploads.ts';
import { Receiver } from '../otlp/receiver.ts';
import { ModelProxy } from '../proxy/model-proxy.ts';
import { createProxyServer } from '../proxy/proxy-server.ts';
import { KeyStore } from '../secrets/key-store.ts';
import { Variables } from '../secrets/variables.ts';
import { openStore, type Store } from '../store/store.ts';
import { coreAddress, DEFAULT_PORT, saveAddress, tokenFor, type CoreAddress } from './address.ts';
import { ChangeFeed } from './change-feed.ts';
import { faultReporter, logFault } from './faults.ts';
import { createHandlers } from './handlers/handlers.ts';
import { listenOnLoopback, LOOPBACK } from './listen.ts';
import { createRoutes } from './routes.ts';

export interface CoreOptions {
  home: string;
  /** Without one, the default port, or a free one when that is taken. */
  port?: number | undefined;
  /** For the proxy, besides those that are kept. */
  upstreams?: readonly Upstream[] | undefined;
}

export interface Core extends CoreAddress {
  /** Cancels the runs and ends their servers. */
  close(): Promise<void>;
}

function listen(server: Server, port: number | undefined): Promise<number> {
  if (port !== undefined) return listenOnLoopback(server, port);
  return listenOnLoopback(server, DEFAULT_PORT).catch(() => listenOnLoopback(server, 0));
}

async function serveStore(store: Store, { home, port, upstreams }: CoreOptions): Promise<Core> {
  const feed = new ChangeFeed(store, await store.latestCursor());
  const onFault = faultReporter(feed);
  const variables = new Variables(new KeyStore(home));
  const runs = new Runs(store, variables, onFault);
  const experiments = new Experiments(store, onFault);
  const agents = new AgentLibrary(home, store);
  // On a full disk the app still starts, so that traces can be read and exported.
  await agents.prepare().catch(onFault);

  const token = tokenFor(home);
  const closers = [() => runs.close(), () => experiments.close()];
  const onClose = (close: () => Promise<void>) => void closers.push(close);
  const settings = await store.proxySettings();
  const proxy = new ModelProxy({ home, store, settings, upstreams, onFault });
  onClose(() => proxy.close());
  const handlers = createHandlers({
    home,
    store,
    runs,
    experiments,
    agents,
    variables,
    proxy,
    onClose,
    onFault,
  });
  const receiver = new Receiver(home, onFault);
  onClose(() => receiver.close());
  if ((await store.unsettledSpanTraces()).length > 0) receiver.wake();
  const uploads = new Uploads(home);
  onClose(() => uploads.close());
  const routes = createRoutes({ token, handlers, feed, receiver, uploads, onFault: logFault });
  // The model and MCP clients in this process need Node's own Request and Response.
  const listener = getRequestListener(routes.fetch, { overrideGlobalObjects: false });
  const server = createProxyServer(proxy, listener);
  const address = coreAddress(`http://${LOOPBACK}:${await listen(server, port)}`, token);
  await saveAddress(home, address).catch(onFault);
  proxy.prepare();

  return {
    ...address,
    async close() {
      server.close();
      server.closeAllConnections();
      await Promise.all(closers.map((close) => close()));
      await store.close();
    },
  };
}

/** The core takes over a store that is given, and closes it. */
export async function startCore(options: CoreOptions, opened?: Store): Promise<Core> {
  const store = opened ?? (await openStore(options.home));
  try {
    return await serveStore(store, options);
  } catch (error) {
    await store.close();
    throw error;
  }
}
