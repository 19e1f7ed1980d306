import { once } from 'node:events';
import type { Upstream } from '../../shared/proxy/settings.ts';
import { findRunningCore, type CoreAddress } from '../server/address.ts';
import { startSmall } from '../server/small-start.ts';
import { openStore } from '../store/store.ts';
import { callCore } from '../server/call-core.ts';
import { print, stopRequested, tell } from './terminal.ts';

export interface ServeOptions {
  home: string;
  port?: number | undefined;
  open: boolean;
  json: boolean;
  traceId?: string | undefined;
  upstreams?: Upstream[] | undefined;
}

async function announce(
  { url: homeUrl, origin, token }: CoreAddress,
  options: ServeOptions,
): Promise<void> {
  const page = new URL(homeUrl);
  if (options.traceId) page.searchParams.set('trace', options.traceId);
  const url = page.href;
  print(options.json ? JSON.stringify({ url, origin, token }) : `Loopscope is at ${url}`);
  for (const { name, url: upstream } of options.json ? [] : (options.upstreams ?? [])) {
    tell(`${origin}/proxy/${name} forwards to ${upstream}`);
  }
  if (!options.open) return;
  const { default: openInBrowser } = await import('open');
  await openInBrowser(url).catch(() =>
    tell('No browser could be opened. Open that address yourself.'),
  );
}

export async function serve(options: ServeOptions): Promise<void> {
  const running = options.port === undefined ? await findRunningCore(options.home) : null;
  if (running) {
    tell('Loopscope is already running on this data folder.');
    for (const upstream of options.upstreams ?? []) {
      await callCore(running, 'proxy.addUpstream', { ...upstream, keep: false });
    }
    return announce(running, options);
  }
  const stopped = once(stopRequested(), 'abort');
  const core = await startSmall(async () => {
    // The store's thread loads its code while this one loads the server's.
    const [store, { startCore }] = await Promise.all([
      openStore(options.home),
      import('../server/start.ts'),
    ]);
    return startCore(options, store);
  });
  await announce(core, options);
  if (!options.json) tell('Press Ctrl-C to stop.');
  await stopped;
  await core.close();
}
