import type { Both } from './comparison.ts';

const isSecondHalf = (text: string, at: number) => (text.charCodeAt(at) & 0xfc00) === 0xdc00;

function excerpt(text: string, from: number, to: number): string {
  const [start, end] = [from, to].map((at) => (isSecondHalf(text, at) ? at - 1 : at));
  return `${from > 0 ? '…' : ''}${text.slice(start, end)}${to < text.length ? '…' : ''}`;
}

/** Two long texts cut down to about `length`, from just before the place where they first differ. */
export function narrowTexts(texts: Both<string | null>, length: number): Both<string | null> {
  const [before, after] = [texts.before ?? '', texts.after ?? ''];
  if (Math.max(before.length, after.length) <= length)
    return { before: texts.before, after: texts.after };
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shorter && before[head] === after[head]) head++;
  while (tail < shorter - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const context = Math.min(80, Math.floor(length / 4));
  const from = Math.max(0, head - context);
  const cut = (text: string | null) =>
    text && excerpt(text, from, Math.min(from + length, text.length - tail + context));
  return { before: cut(texts.before), after: cut(texts.after) };
}
