import type { Client, RequestOptions, Tool } from '@modelcontextprotocol/client';
import { z } from 'zod';
import type { ServerDescription } from '../../shared/catalogue/server-details.ts';
import type { JsonObject } from '../../shared/json.ts';
import type { EventOf } from '../../shared/trace/event.ts';
import type { ToolDefinition } from '../../shared/trace/tool.ts';
import { unlessAborted } from '../children/wait.ts';
import { shakeHands, type Greeting } from './handshake.ts';
import { MAX_TIMER_MS } from './limits.ts';
import type { Link } from './links/link.ts';
import type { Requester, Traffic } from './traffic.ts';

const SUBSCRIBE_WAIT_MS = 5000;

export interface RequestContext extends Pick<Requester, 'step' | 'onProgress'> {
  signal: AbortSignal;
}

/** One session with a server. Its requests resolve to the JSON-RPC response, as it was sent. */
export class Connection {
  readonly link: Link;
  readonly #client: Client;
  readonly #traffic: Traffic;
  readonly #requests = new Set<Promise<unknown>>();
  #subscribed = false;

  private constructor(link: Link, client: Client, traffic: Traffic) {
    this.link = link;
    this.#client = client;
    this.#traffic = traffic;
  }

  static async open(link: Link, traffic: Traffic, greeting: Greeting): Promise<Connection> {
    return new Connection(link, await shakeHands(link, greeting), traffic);
  }

  get isLegacy(): boolean {
    return this.#client.getProtocolEra() === 'legacy';
  }

  get declaresTools(): boolean {
    return this.#client.getServerCapabilities()?.tools !== undefined;
  }

  get announcesChanges(): boolean {
    return this.#client.getServerCapabilities()?.tools?.listChanged === true;
  }

  get serverInfo(): NonNullable<EventOf<'discovery.ended'>['serverInfo']> {
    const { name = '', version = '' } = this.#client.getServerVersion() ?? {};
    return { name, version, protocolVersion: this.#client.getNegotiatedProtocolVersion() ?? '' };
  }

  get description(): ServerDescription {
    return {
      ...this.serverInfo,
      isLegacy: this.isLegacy,
      transport: this.link.kind,
      capabilities: this.#client.getServerCapabilities() ?? {},
      instructions: this.#client.getInstructions() ?? null,
    };
  }

  /** Makes sure that announcements of a changed list can arrive. */
  async subscribe(): Promise<void> {
    if (this.#subscribed || !this.announcesChanges) return;
    if (this.isLegacy) {
      await this.link.listening();
    } else {
      const { closed } = await this.#client.listen(
        { toolsListChanged: true },
        { timeout: SUBSCRIBE_WAIT_MS },
      );
      void closed.then(() => {
        this.#subscribed = false;
        // A change could now go unheard, so the next listing looks, and subscribes again.
        if (this.link.loss === null) this.#traffic.onListChanged();
      });
    }
    this.#subscribed = true;
  }

  request(method: string, params: JsonObject, context: RequestContext): Promise<JsonObject> {
    const request = { method, ...(Object.keys(params).length > 0 && { params }) };
    return this.#request(context, (options) => this.#client.request(request, z.unknown(), options));
  }

  callTool(
    { name, inputSchema }: ToolDefinition,
    params: JsonObject,
    context: RequestContext,
  ): Promise<JsonObject> {
    // Given the definition, the SDK sends the Mcp-Param headers and never repeats the call.
    const toolDefinition: Tool = { name, inputSchema: { ...inputSchema, type: 'object' } };
    return this.#request(context, (options) =>
      // The callback is what makes the SDK send a progress token.
      this.#client.callTool({ name, ...params }, { ...options, toolDefinition, onprogress() {} }),
    );
  }

  /** Lets the requests that are under way finish first. */
  async closeWhenIdle(): Promise<void> {
    await Promise.allSettled(this.#requests);
    await this.link.close();
  }

  /** The response is taken from the wire, since the SDK refuses a whole result for one odd part. */
  #request(
    { signal, ...requester }: RequestContext,
    send: (options: RequestOptions) => Promise<unknown>,
  ): Promise<JsonObject> {
    const { promise, resolve, reject } = Promise.withResolvers<JsonObject>();
    const onLost = () => reject(new Error('It ended the connection without an answer.'));
    const request = this.#traffic
      .onBehalfOf({ ...requester, onResponse: resolve, onLost }, () => {
        send({ signal, timeout: MAX_TIMER_MS }).then(onLost, reject);
        return unlessAborted(signal, promise);
      })
      .finally(() => this.#requests.delete(request));
    this.#requests.add(request);
    return request;
  }
}
