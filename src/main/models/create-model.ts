import { AGENT_DEFAULTS, type FormatId, type ModelSettings } from '../../shared/agent/agent.ts';
import type { Model } from '../agent/ports.ts';
import { BUILTIN_BASE_URL, builtinFetch } from './builtin/builtin-fetch.ts';
import { chatModel } from './chat/chat-model.ts';
import { Endpoint } from './chat/endpoint.ts';
import type { RequestSettings } from './chat/request-body.ts';

export interface ModelOptions {
  settings: ModelSettings;
  format: FormatId;
  apiKey: string | undefined;
  /** For one attempt, from sending the request to the end of the response. */
  timeoutMs: number;
}

export function requestSettingsOf({ api, name, stream, params }: ModelSettings): RequestSettings {
  return {
    name: api === 'builtin' ? api : (name ?? ''),
    stream: stream ?? AGENT_DEFAULTS.stream,
    params: params ?? {},
  };
}

/** Throws an `InputError` when the address or the key cannot be used. */
export function createModel({ settings, format, apiKey, timeoutMs }: ModelOptions): Model {
  const isBuiltin = settings.api === 'builtin';
  return chatModel({
    endpoint: isBuiltin
      ? new Endpoint(BUILTIN_BASE_URL, undefined, builtinFetch(format))
      : new Endpoint(settings.baseUrl ?? '', apiKey),
    ...requestSettingsOf(settings),
    maxRetries: settings.maxRetries ?? AGENT_DEFAULTS.maxRetries,
    timeoutMs,
  });
}
