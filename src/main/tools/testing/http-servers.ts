import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import { createInterface } from 'node:readline';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler, type McpServerFactory } from '@modelcontextprotocol/server';
import { onTestFinished } from 'vitest';
import { z } from 'zod';
import { startChild } from '../../children/child.ts';
import { fixturePath } from './servers.ts';

const addressSchema = z.object({ port: z.number() });

function endpointAt(address: unknown) {
  const { port } = addressSchema.parse(address);
  return { port, url: `http://127.0.0.1:${port}/mcp` };
}

/** Serves on loopback until the test ends. */
export async function serveHttp(listener: RequestListener) {
  const server = createServer(listener).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const stop = () => void server.close().closeAllConnections();
  onTestFinished(stop);
  return { ...endpointAt(server.address()), stop };
}

export async function serveModernHttp(factory: McpServerFactory) {
  const handler = createMcpHandler(factory, { legacy: 'reject' });
  onTestFinished(() => handler.close());
  const listener = toNodeHandler(handler);
  return {
    ...(await serveHttp((request, response) => void listener(request, response))),
    notify: handler.notify,
  };
}

export async function serveEverythingHttp(port = 0) {
  const child = await startChild({
    command: process.execPath,
    args: [fixturePath('everything-http-entry.ts'), String(port)],
    baseFolder: import.meta.dirname,
  });
  onTestFinished(child.end);
  child.stderr.resume();
  const lines = createInterface(child.stdout);
  const address = await new Promise<string>((resolve) =>
    lines.on('line', (line) => line.startsWith('{') && resolve(line)),
  );
  return { ...endpointAt(JSON.parse(address)), stop: child.end };
}
