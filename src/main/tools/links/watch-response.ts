import { createParser } from 'eventsource-parser';
import { MAX_ERROR_BODY_BYTES, MAX_MESSAGE_BYTES, MESSAGE_TOO_LARGE } from '../limits.ts';

interface Watcher {
  onFrame(frame: string): void;
  onTooLarge(): void;
}

/** The same response, but a refusal's body is cut short, since its readers wait for its end. */
export function withShortError(response: Response): Response {
  if (response.status < 400 || !response.body) return response;
  let room = MAX_ERROR_BODY_BYTES;
  const start = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      controller.enqueue(chunk.subarray(0, room));
      room -= chunk.length;
      if (room <= 0) controller.terminate();
    },
  });
  // A Response cannot be made with a status above 599, though one can arrive.
  const { status, statusText, headers } = response;
  const init = { status: Math.min(status, 599), statusText, headers };
  return new Response(response.body.pipeThrough(start), init);
}

/** The same response, with each frame in its body reported before the reader gets it. */
export function watchResponse(response: Response, { onFrame, onTooLarge }: Watcher): Response {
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
    // A keep-alive can come in the middle of an event, so it frees only its own bytes.
    onComment(comment) {
      frameBytes -= Math.min(frameBytes, Buffer.byteLength(`: ${comment}\r\n\r\n`));
    },
  });
  const watch = new TransformStream<Uint8Array, Uint8Array>({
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
  return new Response(response.body.pipeThrough(watch), response);
}
