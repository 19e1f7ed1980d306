import type { Case } from '../experiment/plan.ts';
import { textOf } from '../trace/message.ts';

const WORDS = new Intl.Segmenter('en', { granularity: 'word' });
/** Segmenting slows down on long text, and two prompts that share this much are one prompt. */
const MAX_COMPARED_LENGTH = 4000;

/** The user's last message: all of a case's text that the writer is ever shown. */
export function promptOf({ history }: Pick<Case, 'history'>): string {
  return textOf(history.findLast(({ message }) => message.role === 'user')?.message.parts ?? []);
}

/** Without case, punctuation or spacing, also in scripts that put no space between words. */
export function wordsOf(text: string): string[] {
  const plain = text.trimStart().slice(0, MAX_COMPARED_LENGTH).normalize('NFKC').toLowerCase();
  return [...WORDS.segment(plain)].flatMap(({ segment, isWordLike }) =>
    isWordLike ? [segment] : [],
  );
}
