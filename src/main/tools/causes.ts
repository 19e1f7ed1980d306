import { STATUS_CODES } from 'node:http';
import { SdkError, SdkErrorCode, SdkHttpError } from '@modelcontextprotocol/client';
import { messageOf } from '../../shared/errors.ts';
import { isJsonObject } from '../../shared/json.ts';
import { clip } from '../../shared/text.ts';
import { LOAD_PROBLEM } from '../../shared/tool-files/implementation.ts';

const DETAIL_LENGTH = 300;

const NETWORK_CAUSES = new Map([
  ['ECONNREFUSED', 'The connection was refused. Check that the server is running.'],
  ['ENOTFOUND', 'The host was not found. Check the address.'],
  ['EAI_AGAIN', 'The host could not be looked up. Check the network.'],
  ['ECONNRESET', 'The server dropped the connection.'],
  ['UND_ERR_SOCKET', 'The server dropped the connection.'],
]);

const STATUS_ADVICE = new Map([
  [401, 'Give it a valid Authorization header in "headers".'],
  [403, 'Check the credentials in "headers".'],
  [404, 'Check the address, which often ends in /mcp or /sse.'],
  [405, 'Check the address, and that "type" names its transport.'],
]);

export function sentenceOf(error: unknown): string {
  const message = messageOf(error).trim();
  return /[.!?]$/.test(message) ? message : `${message}.`;
}

/** Words the `error` member of a JSON-RPC response, whatever its shape. */
export function rpcErrorText(error: unknown): string {
  if (!isJsonObject(error) || typeof error.message !== 'string') {
    return `The server answered with an error: ${JSON.stringify(error)}`;
  }
  if (error.data === LOAD_PROBLEM) return error.message;
  const data = error.data === undefined ? '' : `\n${JSON.stringify(error.data)}`;
  return `The server answered with error ${JSON.stringify(error.code)}: ${error.message}${data}`;
}

function statusCause({ data: { status, text } }: SdkHttpError, accessAdvice?: string): string {
  const said =
    typeof text === 'string' && !/^\s*(<|$)/.test(text) && `It said: ${clip(text, DETAIL_LENGTH)}`;
  const answer = `It answered HTTP ${status} (${STATUS_CODES[status] ?? 'unknown status'}).`;
  const advice = ([401, 403].includes(status) && accessAdvice) || STATUS_ADVICE.get(status);
  return [answer, advice, said].filter(Boolean).join(' ');
}

/** `accessAdvice` is what OAuth has to say about a 401 or a 403. */
export function httpCause(error: unknown, accessAdvice?: string): string {
  if (error instanceof SdkHttpError) return statusCause(error, accessAdvice);
  if (error instanceof SdkError && error.code === SdkErrorCode.ClientHttpUnexpectedContent) {
    return `Its answer is not MCP. ${sentenceOf(error)}`;
  }
  if (error instanceof SyntaxError) return `Its answer is not JSON. ${sentenceOf(error)}`;
  if (!(error instanceof Error)) return sentenceOf(error);
  const known = 'code' in error && NETWORK_CAUSES.get(String(error.code));
  // fetch says only "fetch failed", and keeps the reason in `cause`.
  return known || (error.cause ? httpCause(error.cause, accessAdvice) : sentenceOf(error));
}
