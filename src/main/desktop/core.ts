import { pathToFileURL } from 'node:url';
import { app } from 'electron';
import { entryPath } from '../install-paths.ts';
import { type CoreAddress, findRunningCore } from '../server/address.ts';
import type { ConnectedCore } from './shell.ts';

/** better-sqlite3 crashes the process on an older Node, before any error could be shown. */
const LEAST_NODE_MAJOR = 22;

async function startOwnCore(home: string): Promise<CoreAddress> {
  if (parseInt(process.versions.node) < LEAST_NODE_MAJOR) {
    throw new Error(
      `Electron ${process.versions.electron} is too old to run Loopscope's core. ` +
        'Start `loopscope serve` first, and the window will attach to it.',
    );
  }
  const server: typeof import('../server/start.ts') = await import(
    /* @vite-ignore */ pathToFileURL(entryPath('server')).href
  );
  const core = await server.startCore({ home });
  app.once('will-quit', (event) => {
    event.preventDefault();
    void core.close().finally(() => app.exit());
  });
  return core;
}

/** The core that already serves this data folder, or else a new one that ends with the app. */
export async function connectToCore(home: string): Promise<ConnectedCore> {
  const running = await findRunningCore(home);
  const { url, origin, token } = running ?? (await startOwnCore(home));
  return { url, origin, token, isOwn: running === null };
}
