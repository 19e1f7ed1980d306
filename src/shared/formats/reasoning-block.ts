const OPENING = /<(think|thinking|reasoning|thought)>|\[THINK\]|◁think▷/gi;
/** Some chat templates write the opening tag themselves, so the reply has only the closing one. */
const LONE_CLOSING =
  /^[ \t]{0,8}<\/think(?:ing)?>|<\/think(?:ing)?>(?=[ \t]{0,8}(?:$|\{|```|\*\*|Thought|Action|Final))/gim;
const MAX_QUOTED_TAGS = 16;

export interface ReasoningBlock {
  /** Where the reply proper starts; 0 when there is no reasoning. */
  end: number;
  closed: boolean;
}

function closingEnd(text: string, opening: RegExpExecArray): number | null {
  const closing = new RegExp(
    opening[1] ? `</${opening[1]}>` : String.raw`\[/THINK\]|◁/think▷`,
    'gi',
  );
  closing.lastIndex = opening.index;
  return closing.test(text) ? closing.lastIndex : null;
}

function opensFence(text: string): boolean {
  return text.split('```').length % 2 === 0;
}

/** Whether a tag is in a block quotation, a code fence or a JSON string. */
function isQuoted(text: string, { 0: tag, index }: RegExpExecArray): boolean {
  const before = text.slice(0, index);
  const line = before.slice(before.lastIndexOf('\n') + 1);
  const endsLine = /^[ \t]*(?:[\r\n]|$)/.test(text.slice(index + tag.length));
  const isInString = !endsLine && line.replace(/\\./g, '').split('"').length % 2 === 0;
  return isInString || line.startsWith('> ') || (opensFence(before) && !opensFence(text));
}

function loneClosingEnd(text: string): number {
  const lone = [...text.matchAll(LONE_CLOSING)]
    .slice(0, MAX_QUOTED_TAGS)
    .find((tag) => !isQuoted(text, tag));
  return lone && text.slice(0, lone.index).search(OPENING) < 0 ? lone.index + lone[0].length : 0;
}

/** Puts what was inside each block on a line of its own. */
export function withoutOpenings(reasoning: string): string {
  return reasoning.replace(OPENING, '\n');
}

/**
 * Finds the reasoning that a reply starts with. `isReply` tells whether the text before a tag has
 * already begun the reply proper, in which case the tag is only quoted.
 */
export function findReasoning(text: string, isReply: (before: string) => boolean): ReasoningBlock {
  let end = loneClosingEnd(text);
  for (const opening of text.matchAll(OPENING)) {
    if (opening.index < end) continue;
    const before = text.slice(end, opening.index);
    if (isReply(before)) break;
    const closedAt = closingEnd(text, opening);
    if (closedAt === null) {
      const startsLine = before.slice(before.lastIndexOf('\n') + 1).trim() === '';
      return startsLine ? { end: text.length, closed: false } : { end, closed: true };
    }
    end = closedAt;
  }
  return { end, closed: true };
}
