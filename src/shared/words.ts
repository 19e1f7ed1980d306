import { stemmer } from 'stemmer';

/** Words that hold a sentence together and say nothing of its subject. */
const FUNCTION_WORDS = new Set(
  `a about after all also am an and any are as at be been before both but by can could did do does
  each for from get give go going had has have he her here him his how i if in into is it its just
  let like may me might much must my need no not now of on one only or other our out over please s
  shall she should show so some such t tell than that the their them then there these they this those
  to too up us use using very want was we were what when where whether which who why will with would
  you your`.split(/\s+/),
);

export interface Word {
  text: string;
  lower: string;
  stem: string;
  start: number;
  end: number;
}

export function wordsOf(text: string): Word[] {
  return [...text.matchAll(/\p{L}[\p{L}\p{M}\p{N}]*/gu)].map(({ 0: word, index }) => ({
    text: word,
    lower: word.toLowerCase(),
    stem: stemmer(word),
    start: index,
    end: index + word.length,
  }));
}

export function isContentWord({ lower }: Pick<Word, 'lower'>): boolean {
  return lower.length > 1 && !FUNCTION_WORDS.has(lower);
}

/** The words of an identifier, in snake case, kebab case or camel case. */
export function identifierWords(name: string): Word[] {
  return wordsOf(name.replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2'));
}

export function stemsOf(words: readonly Word[]): Set<string> {
  return new Set(words.filter(isContentWord).map((word) => word.stem));
}

const OPENERS =
  /^(?:\s*(?:please|now|first|next|finally|and|also|(?:can|could|would|will) you|i (?:want|need|would like)(?: you)? to)\b,?)*\s*/i;

/** A request without its politeness, so that a command starts with its verb. */
export function withoutOpeners(text: string): string {
  return text.replace(OPENERS, '');
}
