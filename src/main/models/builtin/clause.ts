import { mentionsIn, overlaps, QUOTED, type Mention } from './mentions.ts';
import { withoutOpeners, wordsOf, type Word } from '../../../shared/words.ts';

/** One thing that a request asks for. */
export interface Clause {
  text: string;
  mentions: Mention[];
  /** Its own words: those outside quotes, paths and other values. Names are among them. */
  words: Word[];
}

const BREAK =
  /[,;.]? (?:and )?(?:then|after that|afterwards)\b,? ?|;\s|\n|(?<=[.?!])(?<!\b\p{Lu}\p{Ll}?\.) (?=\p{Lu})/gu;
const CONJUNCTION = /,? and (?=\p{Ll})|, (?=\p{Ll})/gu;

export function clauseOf(written: string): Clause {
  const text = withoutOpeners(written).trim();
  const mentions = mentionsIn(text);
  const values = mentions.filter(({ kind }) => kind !== 'name');
  const words = wordsOf(text).filter((word) => !values.some((value) => overlaps(word, value)));
  return { text, mentions, words };
}

/** Cuts at each match that is outside quotes and that `accepts` the text after. */
function split(text: string, at: RegExp, accepts: (rest: string) => boolean): string[] {
  const masked = text.replace(QUOTED, (quote) => '_'.repeat(quote.length));
  const pieces: string[] = [];
  let from = 0;
  for (const { 0: joint, index } of masked.matchAll(at)) {
    if (!accepts(text.slice(index + joint.length))) continue;
    pieces.push(text.slice(from, index));
    from = index + joint.length;
  }
  return [...pieces, text.slice(from)];
}

/** "And" joins two requests only if what follows it `isRequest`; else it joins two values. */
export function clausesOf(request: string, isRequest: (clause: Clause) => boolean): Clause[] {
  const startsRequest = (rest: string) =>
    isRequest(clauseOf(split(rest, /, /g, () => true)[0] ?? ''));
  return split(request, BREAK, () => true)
    .flatMap((sentence) => split(sentence, CONJUNCTION, startsRequest))
    .map(clauseOf)
    .filter((clause) => /[\p{L}\p{N}]/u.test(clause.text));
}
