import { McpServer } from '@modelcontextprotocol/server';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { textResult } from '../example-server/results.ts';
import { EVENT_STREAM, serveBare, type Exchange } from './testing/bare-server.ts';
import { serveEverythingHttp, serveHttp, serveModernHttp } from './testing/http-servers.ts';
import { openToolbox } from './testing/open-toolbox.ts';

test.each([
  [401, /"test".*HTTP 401 \(Unauthorized\).*Authorization header/],
  [404, /"test".*HTTP 404 \(Not Found\).*Check the address/],
  [503, /"test".*HTTP 503/],
  [200, /"test".*not MCP/],
])('a page with status %i is explained', async (status, message) => {
  const { url } = await serveHttp((_, response) =>
    response.writeHead(status, { 'content-type': 'text/html' }).end('<p>Hello'),
  );
  await expect(openToolbox({ url }).names()).rejects.toThrow(message);
});

test('a server that has stopped is explained', async () => {
  const { url, stop } = await serveHttp(() => {});
  stop();
  await expect(openToolbox({ url }).names()).rejects.toThrow('The connection was refused');
});

test('bad settings are refused without quoting a secret', async () => {
  const { url } = await serveHttp((_, response) => response.end());
  for (const server of [
    { url: 'secret' },
    { url: url.replace('//', '//me:secret@') },
    { url, headers: { Key: 'secret\n1' } },
  ]) {
    await expect(openToolbox(server).names()).rejects.toThrow(/^(?!.*secret).*(url|header "Key")/s);
  }
});

test('headers are sent, and a redirect is followed only within the origin', async () => {
  let reached = 0;
  const other = await serveHttp((_, response) => response.end(String(++reached)));
  const seen: unknown[] = [];
  const { url } = await serveHttp((request, response) => {
    seen.push([request.url, request.headers.authorization]);
    response.writeHead(307, { location: request.url === '/mcp' ? '/moved' : other.url }).end();
  });
  await expect(
    openToolbox({ url, headers: { Authorization: 'Bearer x' } }).names(),
  ).rejects.toThrow(`another origin, ${other.url}`);
  expect(seen).toContainEqual(['/moved', 'Bearer x']);
  expect(reached).toBe(0);
});

test.each([500, 'ignored'] as const)(
  'a legacy server connects when the probe gets: %s',
  async (probe) => {
    expect(await openToolbox({ url: (await serveBare(() => {}, probe)).url }).names()).toEqual([
      'act',
    ]);
  },
);

test('a change announced on the separate stream is in the next list', async () => {
  const tools = ['act'];
  const onCall = ({ reply, announce }: Exchange) => {
    tools.push('added');
    reply({ result: { content: [] } });
    setTimeout(announce, 5);
  };
  const { call, names } = openToolbox({ url: (await serveBare(onCall, 400, tools)).url });
  await call('act');
  expect(await names()).toEqual(['act', 'added']);
});

test('a stream that ends with no answer is a lost call', async () => {
  const { url } = await serveBare(({ response }) => response.writeHead(200, EVENT_STREAM).end());
  await expect(openToolbox({ url }).call('act')).rejects.toMatchObject({
    failure: 'crash',
    message: expect.stringContaining('without an answer'),
  });
});

test('a refused call is an error result', async () => {
  const { url } = await serveBare(({ response }) => response.writeHead(429).end('Slow down'));
  expect(await openToolbox({ url }).text('act')).toMatch(/refused the call.*429.*Slow down/);
});

test('a streamed result of 30 MB arrives whole, and an endless one is refused', async () => {
  const megabyte = 'x'.repeat(1024 * 1024);
  const large = await serveModernHttp(() => {
    const server = new McpServer({ name: 'large', version: '1' });
    server.registerTool('act', {}, async ({ mcpReq }) => {
      await mcpReq.notify({
        method: 'notifications/progress',
        params: { progressToken: 'none', progress: 1 },
      });
      return textResult(megabyte.repeat(30));
    });
    return server;
  });
  expect((await openToolbox({ url: large.url }).text('act')).length).toBe(30 * megabyte.length);

  const endless = await serveBare(({ response }) => {
    response
      .writeHead(200, { 'content-type': 'application/json' })
      .on('drain', () => response.write(megabyte))
      .write(megabyte);
  });
  await expect(openToolbox({ url: endless.url }).call('act')).rejects.toThrow('above the limit');
});

test.each([
  [{ error: { code: -32020, message: 'Header mismatch' } }, 'Header mismatch'],
  [{ result: { resultType: 'complete', content: [{ type: 'hologram' }] } }, 'unknown kind'],
])('a modern call answered with %j is read, and not repeated', async (members, expected) => {
  const { url } = await serveBare(({ reply }) => reply(members), 'modern', ['broken', 'act']);
  const { text, frames, discovered } = openToolbox({ url });
  expect(await text('act')).toContain(expected);
  expect(frames('tools/call')).toHaveLength(1);
  expect(discovered()).toMatchObject({
    serverInfo: { protocolVersion: '2026-07-28' },
    notes: [{ code: 'malformed-tool' }],
  });
});

test('a modern server hears of cancelling, gets its parameter headers, and announces changes', async () => {
  const state = { started: false, cancelled: false, grown: false };
  const served = await serveModernHttp(() => {
    const server = new McpServer({ name: 'modern', version: '1' });
    const inputSchema = z.object({ region: z.string().meta({ 'x-mcp-header': 'Region' }) });
    server.registerTool('grow', { inputSchema }, ({ region }) => {
      state.grown = true;
      served.notify.toolsChanged();
      return textResult(region);
    });
    if (!state.grown) return server;
    server.registerTool('hold', {}, ({ mcpReq }) => {
      state.started = true;
      mcpReq.signal.addEventListener('abort', () => (state.cancelled = true));
      return new Promise(() => {});
    });
    return server;
  });
  const { call, text, names } = openToolbox({ url: served.url });
  expect(await text('grow', { region: 'north' })).toBe('north');
  expect(await names()).toEqual(['grow', 'hold']);

  const stop = new AbortController();
  const calling = call('hold', {}, { signal: stop.signal });
  await expect.poll(() => state.started).toBe(true);
  stop.abort('stopped');
  await expect(calling).rejects.toBe('stopped');
  await expect.poll(() => state.cancelled).toBe(true);
});

test('a restarted server gets a new session', async () => {
  const first = await serveEverythingHttp();
  const { call, text, names, reasons } = openToolbox({ url: first.url });
  await names();
  await first.stop();
  await serveEverythingHttp(first.port);
  await expect(call('echo', { message: 'lost' })).rejects.toMatchObject({ failure: 'crash' });
  expect(await text('echo', { message: 'back' })).toBe('Echo: back');
  expect(reasons()).toEqual(['connect', 'reconnect']);
});
