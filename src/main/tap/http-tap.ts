import { createServer, request as httpRequest } from 'node:http';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { InputError, messageOf } from '../../shared/errors.ts';
import { stringOf } from '../../shared/json.ts';
import { errorCode } from '../files/text-file.ts';
import { framedFor, requestHeaders, without, type Header } from '../proxy/headers.ts';
import { readBody } from '../proxy/read-body.ts';
import { foreignCaller } from '../server/guards.ts';
import { listenOnLoopback, LOOPBACK } from '../server/listen.ts';
import { messagesIn } from '../tools/traffic.ts';
import { objectAt } from './frames.ts';
import { relayReply } from './http-reply.ts';
import { HttpSessions } from './http-sessions.ts';
import { HttpWitness } from './http-witness.ts';
import type { TapSettings } from './session.ts';

const INTERNAL_ERROR = -32_603;

export interface HttpTapOptions extends TapSettings {
  url: string;
  port: number;
}

interface Tap extends TapSettings {
  upstream: URL;
  sessions: HttpSessions;
}

function readUpstream(address: string): URL {
  const url = URL.parse(address);
  if (!url || !['http:', 'https:'].includes(url.protocol)) {
    throw new InputError(
      'Give the server’s http or https address, such as http://127.0.0.1:3001/mcp.',
    );
  }
  if (url.username || url.password) {
    throw new InputError(
      'The address holds a user name or password. Let the client send a header.',
    );
  }
  return url;
}

function refuse(response: ServerResponse, status: number, message: string): void {
  const error = { code: INTERNAL_ERROR, message };
  response.writeHead(status, { 'content-type': 'application/json' });
  response.end(JSON.stringify({ jsonrpc: '2.0', id: null, error }));
}

/** The same path on the server. Its own address may have a query, which the client need not know. */
function targetOf(upstream: URL, path: string): URL {
  const target = new URL(upstream.origin + path);
  if (target.pathname === upstream.pathname && !target.search) target.search = upstream.search;
  return target;
}

/** `Mcp-Name` must agree with the body, and carries a name that is not plain ASCII in base64. */
function withToolName(headers: Header[], frame: string): Header[] {
  const name = stringOf(objectAt(messagesIn(frame)[0], 'params').name);
  const value = /^[!-~]+$/.test(name) ? name : `=?base64?${Buffer.from(name).toString('base64')}?=`;
  return headers.map(([header, old]) => [header, /^mcp-name$/i.test(header) ? value : old]);
}

async function pass(request: IncomingMessage, response: ServerResponse, tap: Tap): Promise<void> {
  const { method = 'GET', url: path = '/' } = request;
  const { upstream, editor } = tap;
  const target = targetOf(upstream, path);
  const sessionId = request.headers['mcp-session-id']?.toString();
  const body = await readBody(request);
  if (!body) return;

  const original = body.isWhole ? body.bytes.toString() : '';
  const frame = editor.forServer(original);
  const bytes = frame === original ? body.bytes : Buffer.from(frame);
  // A compressed stream could not be read as it passes.
  const headers = without(requestHeaders(request.rawHeaders, upstream), 'accept-encoding');
  const outgoing = (target.protocol === 'https:' ? httpsRequest : httpRequest)(target, {
    method,
    headers: (frame === original ? headers : withToolName(framedFor(bytes, headers), frame)).flat(),
  });
  if (body.isWhole) outgoing.end(bytes);
  else request.pipe(outgoing).write(bytes);

  const named = { ...request.headers, 'mcp-session-id': '' };
  tap.store.learnSecrets({ named, url: target.href });
  const witness = new HttpWitness(tap.sessions, { method, path, sessionId, frame });
  let clientLeft = false;
  response.on('close', () => {
    clientLeft = !response.writableEnded;
    if (clientLeft) outgoing.destroy();
  });
  try {
    const reply = await new Promise<IncomingMessage>((resolve, reject) => {
      outgoing.on('response', resolve).on('error', reject);
    });
    const mayNameEndpoint = method === 'GET' && !sessionId;
    const ownOrigin = `http://${request.headers.host}`;
    await relayReply({ reply, response, witness, editor, target, ownOrigin, mayNameEndpoint });
    witness.end(null);
  } catch (error) {
    if (clientLeft) return witness.end(null, true);
    const cause = errorCode(error) === 'ECONNREFUSED' ? 'nothing listens there' : messageOf(error);
    const fault = `The connection to the server at ${upstream.origin} failed: ${cause}.`;
    witness.end(fault);
    // Unlike destroy, this lets what was written arrive first.
    if (response.headersSent) response.socket?.destroySoon();
    else refuse(response, 502, `Loopscope: ${fault}`);
  }
}

/** Serves one MCP server's origin on loopback, path for path. */
export async function startHttpTap(options: HttpTapOptions) {
  const upstream = readUpstream(options.url);
  const tap = { ...options, upstream, sessions: new HttpSessions(options, upstream.host) };
  const passing = new Set<Promise<void>>();
  const server = createServer((request, response) => {
    const refusal = foreignCaller(request.headers.host, request.headers.origin);
    if (refusal) return refuse(response, 403, refusal);
    if (!request.url?.startsWith('/')) return refuse(response, 400, 'Ask for a path.');
    const passed = pass(request, response, tap)
      .catch(() => void response.destroy())
      .finally(() => passing.delete(passed));
    passing.add(passed);
  });
  const port = await listenOnLoopback(server, options.port);
  if (upstream.port === String(port) && !foreignCaller(upstream.host)) {
    server.close();
    throw new InputError(`Port ${port} is the server’s own, so the tap would call itself.`);
  }
  return {
    url: `http://${LOOPBACK}:${port}${upstream.pathname}`,
    async close() {
      server.close().closeAllConnections();
      await Promise.all(passing);
      await tap.sessions.close();
    },
  };
}
