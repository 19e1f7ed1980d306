/** An editor wraps a page of this length at once, even if it is one line. */
const PAGE_LENGTH = 100_000;
const LONGEST_RUN_ON = 2000;

/** Where each page starts: after a line's end where one is near, and never inside a character. */
export function pageStarts(text: string): number[] {
  const starts = [0];
  for (let cut = PAGE_LENGTH; cut < text.length; cut += PAGE_LENGTH) {
    const lineEnd = text.slice(cut, cut + LONGEST_RUN_ON).indexOf('\n');
    const splitsPair = (text.codePointAt(cut - 1) ?? 0) > 0xffff;
    const start = lineEnd < 0 ? cut + Number(splitsPair) : cut + lineEnd + 1;
    if (start < text.length) starts.push(start);
  }
  return starts;
}

/** The next place after `from` that has these words, going round at the end. -1 for none. */
export function findAfter(text: string, words: string, from: number): number {
  const found = text.indexOf(words, from + 1);
  return found < 0 ? text.indexOf(words) : found;
}
