import type { EventOf } from '../../shared/trace/event.ts';

export type StreamedReply = Record<EventOf<'model.delta'>['channel'], string>;

/** What has arrived of the present attempt. A retry voids all that came before it. */
export function streamedReply(
  events: readonly EventOf<'model.delta' | 'step.retried'>[],
): StreamedReply {
  const reply = { text: '', reasoning: '', call: '' };
  for (const event of events.slice(events.findLastIndex(isRetry) + 1)) {
    if (event.type === 'model.delta') reply[event.channel] += event.text;
  }
  return reply;
}

function isRetry({ type }: { type: string }): boolean {
  return type === 'step.retried';
}
