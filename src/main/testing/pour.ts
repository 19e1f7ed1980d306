import type { Writable } from 'node:stream';

const CHUNK_LENGTH = 65_536;

/** Writes the text again and again, as fast as it is read, until the stream is closed. */
export function pour(stream: Writable, text: string): void {
  const chunk = Buffer.from(text.repeat(Math.ceil(CHUNK_LENGTH / text.length)));
  const write = () => stream.write(chunk, (error) => error || setImmediate(write));
  write();
}
