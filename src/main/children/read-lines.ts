import type { Readable } from 'node:stream';

const NEWLINE = 0x0a;

interface LineReader {
  maxBytes: number;
  onLine(line: string): void;
  /** Called once; the rest of the stream is then dropped. */
  onTooLong(): void;
}

/** Splits on newlines only, in time that is linear in a line's length. */
export function readLines(stream: Readable, { maxBytes, onLine, onTooLong }: LineReader): void {
  let pieces: Buffer[] = [];
  let bytes = 0;
  const endLine = () => {
    const line = Buffer.concat(pieces).toString();
    [pieces, bytes] = [[], 0];
    onLine(line);
  };
  const onData = (chunk: Buffer) => {
    for (let start = 0; start < chunk.length;) {
      const newline = chunk.indexOf(NEWLINE, start);
      const end = newline === -1 ? chunk.length : newline;
      pieces.push(chunk.subarray(start, end));
      bytes += end - start;
      if (bytes > maxBytes) {
        pieces = [];
        stream.off('data', onData);
        return onTooLong();
      }
      if (newline !== -1) endLine();
      start = end + 1;
    }
  };
  stream.on('data', onData);
  stream.on('end', () => pieces.length > 0 && endLine());
}
