import type { ModelSettings } from '../../../shared/agent/agent.ts';
import type { ModelRequest } from '../../../shared/formats/format.ts';
import { TOOLS } from '../../../shared/formats/testing/replies.ts';
import type { EventDraft, EventType } from '../../../shared/trace/event.ts';
import { textMessage } from '../../../shared/trace/message.ts';
import type { EventSink } from '../../agent/ports.ts';
import { createModel, type ModelOptions } from '../create-model.ts';

interface CallOptions extends Partial<Omit<ModelOptions, 'settings'>> {
  request?: ModelRequest;
  signal?: AbortSignal;
  sink?: Partial<EventSink>;
}

/** Starts one model call, and keeps what it records. */
export function complete(settings: ModelSettings, options: CallOptions = {}) {
  const {
    format = 'tools',
    apiKey,
    timeoutMs = 60_000,
    request = { messages: [textMessage('user', 'Hello')], tools: TOOLS },
    signal = new AbortController().signal,
  } = options;
  const events: EventDraft[] = [];
  const sink: EventSink = {
    record(event) {
      events.push(event);
      options.sink?.record?.(event);
    },
    committed: async () => options.sink?.committed?.(),
  };
  const reply = createModel({ settings, format, apiKey, timeoutMs }).complete(request, {
    step: 'step',
    sink,
    signal,
  });
  const recorded = <Type extends EventType>(type: Type) =>
    events.filter((event): event is EventDraft & EventDraft<Type> => event.type === type);
  return { reply, events, recorded };
}
