import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import { text as readText } from 'node:stream/consumers';
import type { ModelSettings } from '../../../shared/agent/agent.ts';
import type { JsonObject } from '../../../shared/json.ts';
import { completionBody, completionEvents, type Completion } from '../chat/completion-writer.ts';

export interface ScriptedCall {
  name: string;
  /** A string is sent as it is, valid JSON or not. */
  arguments?: JsonObject | string;
  id?: string;
}

export interface ScriptedParts {
  text?: string;
  reasoning?: string;
  calls?: ScriptedCall[];
  finishReason?: string;
  /** Sent as it is, instead of a completion. A list is written piece by piece. */
  body?: string | Uint8Array | (string | Uint8Array)[];
  status?: number;
  headers?: Record<string, string>;
  /** Never ends the response. By itself, it sends nothing at all; else it stops before the finish. */
  stall?: boolean;
  /** The same, but breaks the connection. */
  drop?: boolean;
}

/** A string is short for `{ text }`. */
export type ScriptedReply = string | ScriptedParts;

export interface WireMessage extends JsonObject {
  role: string;
  content: string | JsonObject[] | null;
  tool_calls?: { id: string; function: { name: string; arguments: string } }[];
  tool_call_id?: string;
}

export interface ScriptedRequest {
  url: string;
  headers: IncomingHttpHeaders;
  /** The exact body. */
  raw: string;
  body: JsonObject & {
    messages: WireMessage[];
    tools?: { function: { name: string; description: string; parameters: JsonObject } }[];
  };
}

export type Script =
  | readonly ScriptedReply[]
  | ((request: ScriptedRequest, index: number) => ScriptedReply | Promise<ScriptedReply>);

export interface ScriptedModel extends AsyncDisposable {
  baseUrl: string;
  /** The `model` of an agent that talks to this server. */
  settings: ModelSettings;
  requests: ScriptedRequest[];
  close(): Promise<void>;
}

const OUT_OF_REPLIES = {
  status: 400,
  body: '{"error":{"message":"The script has no more replies."}}',
};

function completionOf(
  { text, reasoning, calls = [], finishReason }: ScriptedParts,
  turn: number,
): Completion {
  return {
    id: `chatcmpl-${turn}`,
    model: 'scripted',
    text,
    reasoning,
    calls: calls.map(({ id, name, arguments: given = {} }, index) => ({
      id: id ?? `call_${turn}_${index + 1}`,
      name,
      argumentsText: typeof given === 'string' ? given : JSON.stringify(given),
    })),
    finishReason: finishReason ?? (calls.length > 0 ? 'tool_calls' : 'stop'),
    usage: { prompt_tokens: 10, completion_tokens: 5, total_tokens: 15 },
  };
}

function piecesOf(reply: ScriptedParts, turn: number, stream: boolean): (string | Uint8Array)[] {
  const { body, status = 200, stall, drop } = reply;
  if (body !== undefined) return [body].flat();
  if (status !== 200)
    return [JSON.stringify({ error: { message: reply.text ?? `Scripted ${status}` } })];
  const completion = completionOf(reply, turn);
  const pieces = stream ? completionEvents(completion) : [completionBody(completion)];
  if (!stall && !drop) return pieces;
  return reply.text || reply.reasoning || reply.calls ? pieces.slice(0, -3) : [];
}

async function answer(
  response: ServerResponse,
  reply: ScriptedParts,
  turn: number,
  stream: boolean,
) {
  const { status = 200, headers, stall, drop } = reply;
  const type = stream && status === 200 ? 'text/event-stream' : 'application/json';
  response.writeHead(status, { 'content-type': type, ...headers });
  for (const piece of piecesOf(reply, turn, stream)) {
    await new Promise((resolve) => response.write(piece, resolve));
  }
  // Unlike destroy, this lets what was written arrive first.
  if (drop) response.socket?.end();
  else if (!stall) response.end();
}

/** A Chat Completions server on loopback that gives the replies of a script, streamed if asked. */
export async function startScriptedModel(script: Script): Promise<ScriptedModel> {
  const requests: ScriptedRequest[] = [];
  const server = createServer((incoming, response) => {
    const serve = async () => {
      const raw = await readText(incoming);
      const body: ScriptedRequest['body'] = raw ? JSON.parse(raw) : { messages: [] };
      const request = { url: incoming.url ?? '', headers: incoming.headers, raw, body };
      const index = requests.push(request) - 1;
      const reply =
        typeof script === 'function'
          ? await script(request, index)
          : (script[index] ?? OUT_OF_REPLIES);
      await answer(
        response,
        typeof reply === 'string' ? { text: reply } : reply,
        index + 1,
        body.stream === true,
      );
    };
    serve().catch((error: unknown) =>
      response.writeHead(400).end(`The script failed: ${String(error)}`),
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const address = server.address();
  if (address === null || typeof address === 'string') throw new Error('The server has no port.');

  const baseUrl = `http://127.0.0.1:${address.port}/v1`;
  const close = async () => {
    const closed = new Promise((resolve) => server.close(resolve));
    server.closeAllConnections();
    await closed;
  };
  return {
    baseUrl,
    settings: { api: 'chat', baseUrl, name: 'scripted' },
    requests,
    close,
    [Symbol.asyncDispose]: close,
  };
}
