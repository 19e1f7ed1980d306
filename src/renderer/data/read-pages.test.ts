import { expect, test } from 'vitest';
import { MAX_PAGE_SIZE } from '../../shared/api/contract.ts';
import { readInHalves } from './read-pages.ts';

test.each([
  { count: 0, apart: 1, afterSeq: 0, mostAtOnce: 1 },
  { count: MAX_PAGE_SIZE, apart: 1, afterSeq: 0, mostAtOnce: 1 },
  { count: 12 * MAX_PAGE_SIZE, apart: 1, afterSeq: 0, mostAtOnce: 2 },
  { count: 23_457, apart: 3, afterSeq: 100, mostAtOnce: 2 },
  { count: 7, apart: 100_000, afterSeq: 0, mostAtOnce: 2 },
])('$count items, $apart apart, come once and in order', async (each) => {
  const seqs = Array.from({ length: each.count }, (_, index) => (index + 1) * each.apart);
  let [open, mostAtOnce] = [0, 0];
  async function readAfter(afterSeq: number) {
    mostAtOnce = Math.max(mostAtOnce, ++open);
    await Promise.resolve();
    open--;
    return seqs.filter((seq) => seq > afterSeq).slice(0, MAX_PAGE_SIZE);
  }
  const read = await readInHalves({ readAfter, seqOf: Number }, each.afterSeq, seqs.at(-1) ?? 0);
  expect(read).toEqual(seqs.filter((seq) => seq > each.afterSeq));
  expect(mostAtOnce).toBe(each.mostAtOnce);
});
