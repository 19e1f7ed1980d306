import { createParser } from 'eventsource-parser';
import { MAX_MESSAGE_BYTES, MESSAGE_TOO_LARGE } from './limits.ts';

interface Tap {
  onFrame(frame: string): void;
  onTooLarge(): void;
}

/** The same response, with each frame in its body reported before the reader gets it. */
export function tapResponse(response: Response, { onFrame, onTooLarge }: Tap): Response {
  if (!response.body) return response;
  const isEventStream = /^text\/event-stream/i.test(response.headers.get('content-type') ?? '');
  const decoder = new TextDecoder();
  let wholeBody = '';
  let frameBytes = 0;
  const events = createParser({
    onEvent({ event = 'message', data }) {
      frameBytes = 0;
      if (event === 'message' && data !== '') onFrame(data);
    },
    onComment() {
      frameBytes = 0;
    },
  });
  const tap = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      frameBytes += chunk.length;
      if (frameBytes > MAX_MESSAGE_BYTES) {
        onTooLarge();
        throw new Error(MESSAGE_TOO_LARGE);
      }
      const text = decoder.decode(chunk, { stream: true });
      if (isEventStream) events.feed(text);
      else wholeBody += text;
      controller.enqueue(chunk);
    },
    flush() {
      if (wholeBody !== '') onFrame(wholeBody);
    },
  });
  return new Response(response.body.pipeThrough(tap), response);
}
