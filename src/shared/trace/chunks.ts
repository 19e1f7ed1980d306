export const MIN_CHUNK_LENGTH = 1024;
const MAX_CHUNK_LENGTH = 16_384;
// Eleven bits: a cut falls about every 2,048 characters past the minimum.
const CUT_MASK = 0xffe0_0000;

function scramble(code: number): number {
  const spread = Math.imul(code + 1, 0x9e37_79b1);
  return Math.imul(spread ^ (spread >>> 15), 0x85eb_ca6b);
}

/**
 * Cuts where the last 32 characters say so, not at fixed offsets. Text that two bodies share then
 * gives the same chunks, wherever it stands in each.
 */
export function splitIntoChunks(text: string): string[] {
  const chunks: string[] = [];
  let start = 0;
  let rolling = 0;
  for (let index = 0; index < text.length; index++) {
    rolling = ((rolling << 1) + scramble(text.charCodeAt(index))) | 0;
    const length = index + 1 - start;
    if (length >= MAX_CHUNK_LENGTH || (length >= MIN_CHUNK_LENGTH && (rolling & CUT_MASK) === 0)) {
      chunks.push(text.slice(start, index + 1));
      start = index + 1;
    }
  }
  if (start < text.length) chunks.push(text.slice(start));
  return chunks;
}
