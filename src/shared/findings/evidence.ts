import { z } from 'zod';

const SURROUNDING_LENGTH = 70;
const MATCH_LENGTH = 160;

/** A place in a text, with enough around it to be read without loading the text. */
const quoteSchema = z.object({
  /** Of the match in the whole text, in UTF-16 offsets. */
  start: z.number(),
  end: z.number(),
  before: z.string(),
  match: z.string(),
  after: z.string(),
});

export const evidenceSchema = z.object({
  /** Null when the event belongs to no step. */
  step: z.string().nullable(),
  /** What is quoted, such as `Result`, or what the step has to do with the finding. */
  label: z.string(),
  quote: quoteSchema.nullable(),
});

export type Quote = z.infer<typeof quoteSchema>;
export type Evidence = z.infer<typeof evidenceSchema>;
export type Place = Pick<Quote, 'start' | 'end'>;

/** Moves an offset back if it would part a surrogate pair. */
function whole(text: string, offset: number): number {
  const inside = Math.min(Math.max(0, offset), text.length);
  return (text.codePointAt(inside - 1) ?? 0) > 0xffff ? inside - 1 : inside;
}

export function quote(text: string, place: Place = { start: 0, end: text.length }): Quote {
  const [start, end] = [whole(text, place.start), whole(text, place.end)];
  const from = whole(text, start - SURROUNDING_LENGTH);
  const before = (from > 0 ? '…' : '') + text.slice(from, start);
  if (end - start > MATCH_LENGTH) {
    const match = text.slice(start, whole(text, start + MATCH_LENGTH));
    return { start, end, before, match, after: '…' };
  }
  const to = whole(text, end + SURROUNDING_LENGTH);
  const after = text.slice(end, to) + (to < text.length ? '…' : '');
  return { start, end, before, match: text.slice(start, end), after };
}

export function placeOfMatch({ index, 0: found }: RegExpExecArray): Place {
  return { start: index, end: index + found.length };
}

export function placeOfText(text: string, part: string): Place | undefined {
  const start = part === '' ? -1 : text.indexOf(part);
  return start < 0 ? undefined : { start, end: start + part.length };
}

const isWordy = (character = '') => /[\p{L}\p{N}]/u.test(character);

/** Each text, marked from the first word that differs to the last. */
function quoteChange(was: string, now: string): [was: Quote, now: Quote] {
  const shorter = Math.min(was.length, now.length);
  let start = 0;
  while (start < shorter && was[start] === now[start]) start++;
  let tail = 0;
  while (tail < shorter - start && was.at(-1 - tail) === now.at(-1 - tail)) tail++;
  const [earliest, shortest] = [start - SURROUNDING_LENGTH, Math.max(0, tail - SURROUNDING_LENGTH)];
  const startsInWord = isWordy(was[start]) || isWordy(now[start]);
  const endsInWord = isWordy(was.at(-1 - tail)) || isWordy(now.at(-1 - tail));
  while (startsInWord && start > earliest && isWordy(was[start - 1])) start--;
  while (endsInWord && tail > shortest && isWordy(was.at(-tail))) tail--;
  const marked = (text: string) => quote(text, { start, end: text.length - tail });
  return [marked(was), marked(now)];
}

type Version = [step: string, text: string];

export function changeEvidence(what: string, was: Version, now: Version): Evidence[] {
  const [before, after] = quoteChange(was[1], now[1]);
  return [
    { step: was[0], label: `${what}, before`, quote: before },
    { step: now[0], label: `${what}, now`, quote: after },
  ];
}
