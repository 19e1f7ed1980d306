import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib';
import { uninterrupted } from '../threads/safe-end.ts';

const MIN_COMPRESSED_LENGTH = 600;
/** Brotli's. The higher takes twice as long, which pays only for a block that is never rewritten. */
const QUALITY = { quick: 3, small: 5 };

/** Lines that are stored together: as text when they are short, and else compressed. */
export type Block = string | Buffer;

/** No line may hold a line break, and no JSON text from `stringify` does. */
export function blockOf(lines: readonly string[], aim: keyof typeof QUALITY = 'quick'): Block {
  const text = lines.join('\n');
  if (text.length < MIN_COMPRESSED_LENGTH) return text;
  const params = {
    [constants.BROTLI_PARAM_QUALITY]: QUALITY[aim],
    [constants.BROTLI_PARAM_SIZE_HINT]: text.length,
  };
  return uninterrupted(() => brotliCompressSync(text, { params }));
}

export function linesOf(block: Block): string[] {
  const text = typeof block === 'string' ? block : uninterrupted(() => brotliDecompressSync(block));
  return text.toString().split('\n');
}
