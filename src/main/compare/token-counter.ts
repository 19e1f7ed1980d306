import { hash } from 'node:crypto';
import { setImmediate as giveWay } from 'node:timers/promises';
import { loadTokenCounter } from '../../shared/agent/token-count.ts';

const SLICE_LENGTH = 2000;
const MAX_REMEMBERED = 100_000;
const MAX_BUSY_MS = 20;

/** The tokenizer takes the square of a word's length. A cut before a space changes no count. */
function* slicesOf(text: string): Iterable<string> {
  for (let start = 0; start < text.length;) {
    const window = text.slice(start, start + SLICE_LENGTH);
    const cut = start + SLICE_LENGTH < text.length ? window.lastIndexOf(' ') : -1;
    const slice = cut > 0 ? window.slice(0, cut) : window;
    yield slice;
    start += slice.length;
  }
}

/** Remembers its counts, so a growing trace costs only what is new, and lets other work in. */
export function createTokenCounter(): (text: string) => Promise<number> {
  const known = new Map<string, number>();
  let busySince = performance.now();
  return async (text) => {
    const key = hash('sha1', text, 'base64');
    const remembered = known.get(key);
    if (remembered !== undefined) return remembered;
    const count = await loadTokenCounter();
    let tokens = 0;
    for (const slice of slicesOf(text)) {
      tokens += count(slice);
      if (performance.now() - busySince < MAX_BUSY_MS) continue;
      await giveWay();
      busySince = performance.now();
    }
    if (known.size >= MAX_REMEMBERED) known.clear();
    known.set(key, tokens);
    return tokens;
  };
}
