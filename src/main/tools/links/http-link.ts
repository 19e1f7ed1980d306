import {
  isJSONRPCRequest,
  SdkErrorCode,
  SdkHttpError,
  StreamableHTTPClientTransport,
  type Transport,
} from '@modelcontextprotocol/client';
import { InputError } from '../../../shared/errors.ts';
import { waitAtMost } from '../../children/wait.ts';
import { httpCause } from '../causes.ts';
import { CHATTER_ENDLESS, MESSAGE_TOO_LARGE } from '../limits.ts';
import { CLOSED, type Link } from './link.ts';
import type { Access } from '../oauth/access.ts';
import { watchResponse, withShortError } from './watch-response.ts';
import type { Traffic } from '../traffic.ts';
import { SseTransport } from './sse-transport.ts';

const STREAM_OPEN_WAIT_MS = 1000;
const GOODBYE_WAIT_MS = 1000;

/** The specification says 404 for a session that is gone. Many servers say 400, and name it. */
async function isSessionGone({ headers }: RequestInit, response: Response): Promise<boolean> {
  if (!new Headers(headers).has('mcp-session-id')) return false;
  if (response.status !== 400) return response.status === 404;
  return /session|not initiali[sz]ed/i.test(await response.clone().text());
}

function refuseOtherOrigin(url: URL, { status, headers }: Response): void {
  const location = status >= 300 && status < 400 && headers.get('location');
  const target = location && URL.parse(location, url.href);
  if (!target || target.origin === url.origin) return;
  throw new InputError(
    `It redirects to another origin, ${target.origin}${target.pathname}. If you trust that address, use it as the url.`,
  );
}

function checkedUrl(address: string): URL {
  const url = URL.parse(address);
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new InputError(
      'Its url must be an http or https address, such as http://127.0.0.1:3001/mcp.',
    );
  }
  if (url.username || url.password) {
    throw new InputError('Its url holds a name or password. Move them to "headers".');
  }
  return url;
}

function checkedHeaders(given: Record<string, string>): Headers {
  const headers = new Headers();
  for (const [name, value] of Object.entries(given)) {
    try {
      headers.set(name, value);
    } catch {
      // The original message quotes the value, which may be a secret.
      throw new InputError(`The header "${name}" has a character that HTTP does not allow.`);
    }
  }
  return headers;
}

export class HttpLink implements Link {
  kind: 'http' | 'sse' = 'http';
  readonly probeWaitMs = 3000;
  loss: string | null = null;
  readonly #address: string;
  readonly #headers: Record<string, string>;
  readonly #traffic: Traffic;
  readonly #access: Access;
  readonly #streamAnswered = Promise.withResolvers<void>();
  #transport: StreamableHTTPClientTransport | SseTransport | undefined;
  #closed = false;

  constructor(address: string, headers: Record<string, string>, traffic: Traffic, access: Access) {
    this.#address = address;
    this.#headers = headers;
    this.#traffic = traffic;
    this.#access = access;
  }

  async open(): Promise<Transport> {
    if (this.#closed) throw new Error(CLOSED);
    const url = checkedUrl(this.#address);
    const options = {
      requestInit: { headers: checkedHeaders(this.#headers) },
      redirectPolicy: 'same-origin',
      fetch: (address: string | URL, init?: RequestInit) => this.#fetch(address, init),
    } as const;
    if (this.kind === 'sse') {
      const sse = new SseTransport(url, options);
      sse.onLoss = () => void (this.loss ??= 'Its event stream ended.');
      return (this.#transport = sse);
    }
    const transport = new StreamableHTTPClientTransport(url, options);
    // Left alone, the SDK waits out its timeout when a stream ends with no response.
    const send = transport.send.bind(transport);
    transport.send = (message, sendOptions) => {
      const onRequestStreamEnd = () => {
        if (isJSONRPCRequest(message)) this.#traffic.lost(message.id);
      };
      return send(message, { onRequestStreamEnd, ...sendOptions });
    };
    this.#transport = transport;
    return transport;
  }

  switchToSse(): void {
    this.kind = 'sse';
  }

  async listening(): Promise<void> {
    if (this.kind === 'sse') return;
    // Some servers hold back the stream's headers until they have something to say.
    await waitAtMost(STREAM_OPEN_WAIT_MS, this.#streamAnswered.promise);
  }

  explain(error: unknown): string {
    return this.loss ?? httpCause(error, this.#access.advice);
  }

  async close(): Promise<void> {
    this.#closed = true;
    this.loss ??= CLOSED;
    const transport = this.#transport;
    if (!transport) return;
    // A server that cannot be told ends the session itself in time.
    const goodbye = 'terminateSession' in transport && transport.terminateSession().catch(() => {});
    if (goodbye) await waitAtMost(GOODBYE_WAIT_MS, goodbye);
    await transport.close();
  }

  async #fetch(url: string | URL, init: RequestInit = {}): Promise<Response> {
    if (typeof init.body === 'string') this.#traffic.sent(init.body);
    const answer = await this.#access.fetch(url, init).finally(() => {
      if (init.method === 'GET') this.#streamAnswered.resolve();
    });
    const response = withShortError(answer);
    refuseOtherOrigin(new URL(url), response);
    if (init.method !== 'POST' && !response.ok) return response;
    const { status } = response;
    if (this.kind === 'sse' && (status === 401 || status === 403)) {
      // That transport's own error has no status, and so would pass for a crash.
      const refusal = { status, text: await response.text() };
      throw new SdkHttpError(SdkErrorCode.ClientHttpAuthentication, `HTTP ${status}`, refusal);
    }
    if (await isSessionGone(init, response)) {
      this.loss = `It no longer knows this session (HTTP ${response.status}), so it may have restarted.`;
    }
    return watchResponse(response, {
      onFrame: (frame) => {
        const messages = this.#traffic.received(frame);
        if (messages.length === 0 && response.status !== 202) this.#traffic.receivedOther(frame);
        if (this.#traffic.isFlooded && this.loss === null) this.#cutOff(CHATTER_ENDLESS);
      },
      onTooLarge: () => this.#cutOff(MESSAGE_TOO_LARGE),
    });
  }

  #cutOff(why: string): void {
    this.loss = why;
    void this.#transport?.close();
  }
}
