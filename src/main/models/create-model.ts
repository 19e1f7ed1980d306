import { AGENT_DEFAULTS, type FormatId, type ModelSettings } from '../../shared/agent/agent.ts';
import type { ModelReply, ModelRequest } from '../../shared/formats/format.ts';
import { UNRECORDED, type Model } from '../agent/ports.ts';
import type { ResolvedAgent } from '../agent/resolve-agent.ts';
import type { RequestSettings } from './adapter.ts';
import { ADAPTERS } from './adapters.ts';
import { BUILTIN_BASE_URL, builtinFetch } from './builtin/builtin-fetch.ts';
import { Endpoint } from './http/endpoint.ts';
import { httpModel } from './http/http-model.ts';

export interface ModelOptions {
  settings: ModelSettings;
  format: FormatId;
  apiKey: string | undefined;
  /** For one attempt, from sending the request to the end of the response. */
  timeoutMs: number;
}

function requestSettingsOf({ api, name, stream, params }: ModelSettings): RequestSettings {
  return {
    name: api === 'builtin' ? api : (name ?? ''),
    stream: stream ?? AGENT_DEFAULTS.stream,
    params: params ?? {},
  };
}

/** The exact body that this model is sent. */
export function requestText(request: ModelRequest, model: ModelSettings): string {
  return JSON.stringify(ADAPTERS[model.api].requestBody(request, requestSettingsOf(model)));
}

export function endpointOf(
  { api, baseUrl = '', apiKeyHeader, params = {} }: ModelSettings,
  apiKey: string | undefined,
): Endpoint {
  const { route, headers } = ADAPTERS[api];
  return new Endpoint({ baseUrl, apiKey, apiKeyHeader, route, headers: headers?.(params) });
}

/** Throws an `InputError` when the address or the key cannot be used. */
export function createModel({ settings, format, apiKey, timeoutMs }: ModelOptions): Model {
  const adapter = ADAPTERS[settings.api];
  return httpModel({
    adapter,
    endpoint:
      settings.api === 'builtin'
        ? new Endpoint({
            baseUrl: BUILTIN_BASE_URL,
            route: adapter.route,
            transport: builtinFetch(format),
          })
        : endpointOf(settings, apiKey),
    ...requestSettingsOf(settings),
    maxRetries: settings.maxRetries ?? AGENT_DEFAULTS.maxRetries,
    timeoutMs,
  });
}

/** The agent's model, with its key and its timeout. */
export function modelOf(
  { agent, apiKey }: Pick<ResolvedAgent, 'agent' | 'apiKey'>,
  format: FormatId,
  settings = agent.model,
): Model {
  const timeoutMs = (agent.timeouts?.modelSeconds ?? AGENT_DEFAULTS.modelTimeoutSeconds) * 1000;
  return createModel({ settings, format, apiKey, timeoutMs });
}

/** A request outside any trace. A stream that broke off rejects, as it is only part of a reply. */
export async function askAside(
  model: Model,
  request: ModelRequest,
  signal: AbortSignal,
): Promise<ModelReply> {
  const reply = await model.complete(request, { step: '', sink: UNRECORDED, signal });
  if (reply.cutOff !== null && reply.finishReason === null) throw new Error(reply.cutOff);
  return reply;
}
