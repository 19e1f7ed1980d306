import type { ServerResponse } from 'node:http';
import { describe, expect, test, vi } from 'vitest';
import { messageOf } from '../../shared/errors.ts';
import { WIRE_APIS, type WireApi } from '../../shared/wire/wire.ts';
import { complete } from '../models/testing/complete.ts';
import { pour } from '../testing/pour.ts';
import { EVENT_STREAM, serveBare, type Exchange } from '../tools/testing/bare-server.ts';
import { serveHttp } from '../tools/testing/http-servers.ts';
import { openToolbox } from '../tools/testing/open-toolbox.ts';
import { oddServer } from '../tools/testing/servers.ts';
import { runAgent } from './testing/run-agent.ts';

// An MCP server's real limits take seconds each to reach.
vi.mock(import('../tools/limits.ts'), async (original) => ({
  ...(await original()),
  MAX_MESSAGE_BYTES: 4_000_000,
  CHATTER_LIMITS: {
    recorded: { messages: 100, bytes: 200_000 },
    thinnedPauseMs: 1000,
    all: { messages: 3000, bytes: 8_000_000 },
  },
}));

const MEBIBYTE = 1024 * 1024;
const PAGE = '<html><title>Bad Gateway</title></html>\n';
const HTML = { 'content-type': 'text/html' };
const LONG = 'x'.repeat(16_000);
/** For the faults that only a timeout can end. The others get as long as they need. */
const SHORT_MS = 60;

type Fault = (response: ServerResponse) => unknown;

const event = (data: object) => `data: ${JSON.stringify(data)}\n\n`;
const stream = (response: ServerResponse) => response.writeHead(200, EVENT_STREAM);
const endless =
  (text: string, opening = ''): Fault =>
  (response) => {
    stream(response).write(opening);
    pour(response, text);
  };
const keepAlive: Fault = (response) => {
  const timer = setInterval(() => response.write(': still here\n\n'), 5);
  stream(response).on('close', () => clearInterval(timer));
};
const stall: Fault = () => {};
const reset: Fault = (response) => response.socket?.resetAndDestroy();
const breakOff =
  (text: string): Fault =>
  (response) =>
    stream(response).write(text, () => response.socket?.end());
const page =
  (status: number, headers = HTML): Fault =>
  (response) =>
    response.writeHead(status, headers).end(PAGE);
const endlessPage =
  (status: number): Fault =>
  (response) =>
    pour(response.writeHead(status, HTML), PAGE);

const DELTAS: Record<WireApi, string> = {
  chat: event({ choices: [{ index: 0, delta: { content: LONG } }] }),
  responses: event({ type: 'response.output_text.delta', output_index: 0, delta: LONG }),
  anthropic: event({
    type: 'content_block_delta',
    index: 0,
    delta: { type: 'text_delta', text: LONG },
  }),
};

const sizeOf = (events: object[]) => JSON.stringify(events).length;

describe.each(WIRE_APIS)('a model on %s', (api) => {
  // These never reach the API's own reader.
  const onAnyApi: [string, Fault, string][] = [
    ['sends one endless line', endless('x', 'data: '), 'more than the limit of 32 MiB'],
    ['sends blanks without end', endless(' '), 'more than the limit of 32 MiB'],
    ['sends an endless error page', endlessPage(502), 'answered 502 with an HTML page'],
  ];
  test.each<[string, Fault, string, number?]>([
    ['stalls', stall, 'did not finish answering within 60 ms', SHORT_MS],
    ['sends only keep-alives', keepAlive, 'did not finish answering within 60 ms', SHORT_MS],
    ['resets', reset, 'ECONNRESET'],
    ['breaks off', breakOff(DELTAS[api]), 'cut off: the server broke the connection'],
    ['never stops talking', endless(DELTAS[api]), 'cut off: the server sent more than the limit'],
    ['gives a page with 200', page(200), 'answered 200 with an HTML page, “Bad Gateway”'],
    ['gives a page with 502', page(502), 'answered 502 with an HTML page, “Bad Gateway”'],
    ...(api === 'chat' ? onAnyApi : []),
  ])('that %s ends the call with its cause', async (_, fault, cause, timeoutMs) => {
    const { url } = await serveHttp((request, response) =>
      request.resume().on('end', () => fault(response)),
    );
    const settings = { api, baseUrl: url, name: 'failing', maxRetries: 0 };
    const { reply, recorded } = complete(settings, { timeoutMs });
    expect(await reply.then(({ cutOff }) => cutOff, messageOf)).toContain(cause);
    expect(recorded('http.response')[0]?.body.length ?? 0).toBeLessThanOrEqual(32 * MEBIBYTE);
  });
});

const rpc = (members: object) => JSON.stringify({ jsonrpc: '2.0', ...members });
const progress = (id: unknown) =>
  rpc({ method: 'notifications/progress', params: { progressToken: id, progress: 1 } });
const LOG = rpc({ method: 'notifications/message', params: { level: 'info', data: LONG } });
const SILENT = 'gave no answer and no progress for 60 ms';
const TOO_LARGE = 'a message above the limit';
const TOO_MANY = 'kept sending messages that are no answer';

async function expectEnd(
  calling: Promise<unknown>,
  { sink }: ReturnType<typeof openToolbox>,
  cause: string,
) {
  expect(await calling.then(JSON.stringify, messageOf)).toContain(cause);
  expect(sink.events.length).toBeLessThan(1000);
  expect(sizeOf(sink.events)).toBeLessThan(2 * MEBIBYTE);
}

describe('an MCP server over HTTP', () => {
  const endlessProgress = (response: ServerResponse, id: unknown) =>
    endless(`data: ${progress(id)}\n\n`)(response);
  test.each<[string, (response: ServerResponse, id: unknown) => unknown, string, number?]>([
    ['stalls', stall, SILENT, SHORT_MS],
    ['sends only keep-alives', keepAlive, SILENT, SHORT_MS],
    ['resets', reset, 'dropped the connection'],
    ['breaks off', breakOff('data: {"jsonrpc"'), 'without an answer'],
    ['sends one endless line', endless('x', 'data: '), TOO_LARGE],
    ['sends one endless event, with keep-alives', endless(`data: ${LONG}\n:\n`), TOO_LARGE],
    ['reports progress without end', endlessProgress, TOO_MANY],
    ['gives a page with 200', page(200), 'Its answer is not MCP'],
    ['gives a page as JSON', page(200, { 'content-type': 'application/json' }), 'is not JSON'],
    ['gives a page with 502', page(502), 'It answered HTTP 502 (Bad Gateway)'],
    ['gives an endless page with 502', endlessPage(502), 'It answered HTTP 502'],
  ])('that %s ends the call with its cause', async (_, fault, cause, toolTimeoutMs = 60_000) => {
    const { url } = await serveBare(({ response, id }: Exchange) => void fault(response, id));
    const tools = openToolbox({ url }, { toolTimeoutMs });
    await expectEnd(tools.call('act'), tools, cause);
  });
});

describe('an MCP server over stdio', () => {
  test.each<[string, string, { text: string; to?: string }?, number?]>([
    ['dies', 'exited with status 3'],
    ['sends one endless line', TOO_LARGE, { text: 'x' }],
    ['reports progress without end', TOO_MANY, { text: `${progress('$ID')}\n` }],
    ['logs without end', TOO_MANY, { text: `${LOG}\n` }],
    ['prints a page without end', SILENT, { text: PAGE }, SHORT_MS],
    ['fills stderr without end', SILENT, { text: 'noise\n', to: 'stderr' }, SHORT_MS],
  ])('that %s ends the call with its cause', async (_, cause, poured, toolTimeoutMs = 60_000) => {
    const tools = openToolbox(oddServer(), { toolTimeoutMs });
    await expectEnd(tools.call(poured ? 'pour' : 'crash', poured), tools, cause);
  });
});

test('a call that says very much and then answers is recorded in part, and says so', async () => {
  const { url } = await serveBare(({ response, id }) => {
    const answer = rpc({ id, result: { content: [{ type: 'text', text: 'done' }] } });
    stream(response).end(`${`data: ${progress(id)}\n\n`.repeat(2000)}data: ${answer}\n\n`);
  });
  const { text, sink, frames, log } = openToolbox({ url });
  // Together, the two calls are over the limit.
  expect([await text('act'), await text('act')]).toEqual(['done', 'done']);
  expect(frames('"done"')).toHaveLength(2);
  expect(sink.ofType('tool.progress').length).toBeLessThan(400);
  expect(log()).toContain('one a second is recorded');
});

test('the cause is on the step, and a run goes on after a tool but not after its model', async () => {
  const { url } = await serveBare(({ response }) => void page(502)(response));
  const { store, id, report } = await runAgent(
    [{ calls: [{ name: 'act' }] }, { status: 502, body: PAGE }],
    { mcpServers: { gateway: { url } }, model: { maxRetries: 0 }, approve: 'all' },
  );
  const failed = (await store.steps(id)).filter(({ status }) => status === 'error');
  expect(failed).toMatchObject([
    { kind: 'tool', outcome: expect.stringContaining('HTTP 502') },
    { kind: 'model', outcome: expect.stringContaining('answered 502 with an HTML page') },
  ]);
  expect(report.status).toBe('error');
});
