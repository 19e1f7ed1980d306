import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { createExampleServer } from './server.ts';

/** Serves both protocol eras on this process's standard streams, until its input closes. */
export function serveExample(): void {
  serveStdio(createExampleServer);
}
