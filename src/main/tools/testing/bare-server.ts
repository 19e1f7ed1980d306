import type { ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import { z } from 'zod';
import { serveHttp } from './http-servers.ts';

export const EVENT_STREAM = { 'content-type': 'text/event-stream' };
const requestSchema = z.object({ id: z.unknown().optional(), method: z.string() });

export interface Exchange {
  id: unknown;
  response: ServerResponse;
  reply(members: object): void;
  announce(): void;
}

/** A bare server with one tool, `act`, whose calls the test answers. */
export async function serveBare(
  onCall: (exchange: Exchange) => void,
  probe: 'modern' | 'ignored' | number = 400,
  tools = ['act'],
) {
  let stream: ServerResponse | undefined;
  const announce = () =>
    stream?.write('data: {"jsonrpc":"2.0","method":"notifications/tools/list_changed"}\n\n');
  return serveHttp(async (request, response) => {
    if (request.method !== 'POST')
      return (stream = response.writeHead(200, EVENT_STREAM)).flushHeaders();
    const { id, method } = requestSchema.parse(await json(request));
    const reply = (members: object) =>
      void response
        .writeHead(200, { 'content-type': 'application/json' })
        .end(JSON.stringify({ jsonrpc: '2.0', id, ...members }));
    const complete = { resultType: 'complete', ttlMs: 0, cacheScope: 'private' };
    if (method === 'tools/call') onCall({ id, response, reply, announce });
    else if (method === 'tools/list') {
      reply({
        result: {
          ...complete,
          tools: tools.map((name) => ({
            name,
            inputSchema: name === 'broken' ? 1 : { type: 'object' },
          })),
        },
      });
    } else if (method === 'initialize') {
      reply({
        result: {
          protocolVersion: '2025-06-18',
          capabilities: { tools: { listChanged: true } },
          serverInfo: { name: 'bare', version: '1' },
        },
      });
    } else if (method !== 'server/discover') response.writeHead(202).end();
    else if (probe === 'modern')
      reply({
        result: { ...complete, supportedVersions: ['2026-07-28'], capabilities: { tools: {} } },
      });
    else if (probe !== 'ignored') response.writeHead(probe).end();
  });
}
