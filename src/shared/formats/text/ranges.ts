import type { Range } from '../values/read-value.ts';

export function trimRange(text: string, { start, end }: Range): Range {
  const content = text.slice(start, end).trimStart();
  const from = Math.max(start, end - content.length);
  return { start: from, end: from + content.trimEnd().length };
}

export function sliceOf(text: string, { start, end }: Range): string {
  return text.slice(start, end);
}

/** From `start` to the end of its line, or to `end` if that comes first. */
export function firstLine(text: string, { start, end }: Range): Range {
  const lineBreak = text.slice(start, end).search(/[\r\n]/);
  return { start, end: lineBreak < 0 ? end : start + lineBreak };
}

/** The lines that open or close a code fence. */
export function fenceLines(text: string, { start, end }: Range): Range[] {
  return [...text.slice(start, end).matchAll(/^[ \t]{0,8}```[\w-]{0,20}[ \t]{0,8}$/gm)].map(
    (found) => ({ start: start + found.index, end: start + found.index + found[0].length }),
  );
}

export function leavesFenceOpen(text: string, range: Range): boolean {
  return fenceLines(text, range).length % 2 === 1;
}
