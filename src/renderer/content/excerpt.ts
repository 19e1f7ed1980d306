const CHARACTERS_PER_LINE = 80;

/** The start of a long text, about `lines` lines of it. A text that nearly fits is kept whole. */
export function excerptOf(text: string, lines: number): string {
  const slack = 1.5;
  if (endOfLines(text, Math.ceil(lines * slack)) === text.length) return text;
  const end = endOfLines(text, lines);
  const splitsPair = (text.codePointAt(end - 1) ?? 0) > 0xffff;
  return text.slice(0, splitsPair ? end - 1 : end);
}

function endOfLines(text: string, lines: number): number {
  return text
    .slice(0, lines * CHARACTERS_PER_LINE)
    .split('\n', lines)
    .join('\n').length;
}
