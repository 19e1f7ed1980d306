import { MAX_PAGE_SIZE } from '../../shared/api/contract.ts';

/** Items in the order of their `seq`, a page at a time. */
export interface Paged<Item> {
  readAfter(seq: number): Promise<Item[]>;
  seqOf(item: Item): number;
}

export async function readPages<Item>(
  { readAfter, seqOf }: Paged<Item>,
  afterSeq: number,
  untilSeq = Infinity,
): Promise<Item[]> {
  const pages: Item[][] = [];
  for (let cursor = afterSeq; cursor < untilSeq;) {
    const page = await readAfter(cursor);
    pages.push(page.filter((item) => seqOf(item) <= untilSeq));
    if (page.length < MAX_PAGE_SIZE) break;
    cursor = seqOf(page.at(-1)!);
  }
  return pages.flat();
}

/** A shorter stretch has too few pages for the halves to overlap their work. */
const MIN_HALVED_SEQS = 10 * MAX_PAGE_SIZE;

/** The core reads a page of one half while this thread parses a page of the other. */
export async function readInHalves<Item>(
  paged: Paged<Item>,
  afterSeq: number,
  lastSeq: number,
): Promise<Item[]> {
  if (lastSeq - afterSeq < MIN_HALVED_SEQS) return readPages(paged, afterSeq);
  const middle = Math.floor((afterSeq + lastSeq) / 2);
  const halves = [readPages(paged, afterSeq, middle), readPages(paged, middle)];
  return (await Promise.all(halves)).flat();
}
