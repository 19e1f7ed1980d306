import { stemmer } from 'stemmer';
import { identifierWords, isContentWord, wordsOf } from '../words.ts';

/** A description's start says what it is about, and the whole may be megabytes long. */
export const READ_LENGTH = 2000;
/** Written without spaces. A pair of these characters is taken for a word. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]+/gu;

const SYNONYMS = new Map(
  [
    'get fetch retrieve read return look lookup show obtain',
    'search find query',
    'create add make',
    'delete remove erase',
    'update edit modify change',
    'web internet online',
  ].flatMap((group) => {
    const [head = '', ...others] = group.split(' ').map(stemmer);
    return [head, ...others].map((stem) => [stem, head] as const);
  }),
);

/** Words that would fit any tool. */
const FILLER = new Set(
  'tool function helper utility used allows lets given specified specific provided new existing'
    .split(' ')
    .map(stemmer),
);

/** The words that carry meaning, stemmed, with common synonyms made one. */
export function termsOf(text: string): Set<string> {
  const start = text.slice(0, READ_LENGTH);
  const pairs = (start.match(UNSPACED) ?? []).flatMap((run) => run.match(/..?/gu) ?? []);
  // In a sentence, "GitHub" is one word.
  const split = /\s/.test(start.trim()) ? wordsOf : identifierWords;
  const words = split(start.replace(UNSPACED, ' '))
    .filter((word) => SYNONYMS.has(word.stem) || (isContentWord(word) && !FILLER.has(word.stem)))
    .map(({ stem }) => SYNONYMS.get(stem) ?? stem);
  return new Set([...words, ...pairs]);
}

/** Whether the text has this identifier as a word of its own. */
export function mentions(text: string, identifier: string): boolean {
  if (identifier === '') return false;
  for (let at = text.indexOf(identifier); at >= 0; at = text.indexOf(identifier, at + 1)) {
    if (!/\w/.test(text.charAt(at - 1) + text.charAt(at + identifier.length))) return true;
  }
  return false;
}
