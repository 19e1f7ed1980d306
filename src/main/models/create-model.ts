import { AGENT_DEFAULTS, type FormatId, type ModelSettings } from '../../shared/agent/agent.ts';
import type { Model } from '../agent/ports.ts';
import { chatModel } from './chat/chat-model.ts';
import { Endpoint } from './chat/endpoint.ts';

export interface ModelOptions {
  settings: ModelSettings;
  format: FormatId;
  apiKey: string | undefined;
  /** For one attempt, from sending the request to the end of the response. */
  timeoutMs: number;
}

/** Throws an `InputError` when the address or the key cannot be used. */
export function createModel({ settings, apiKey, timeoutMs }: ModelOptions): Model {
  return chatModel({
    endpoint: new Endpoint(settings.baseUrl ?? '', apiKey),
    name: settings.name ?? '',
    stream: settings.stream ?? AGENT_DEFAULTS.stream,
    params: settings.params ?? {},
    maxRetries: settings.maxRetries ?? AGENT_DEFAULTS.maxRetries,
    timeoutMs,
  });
}
