import { InputError } from '../../shared/errors.ts';
import type { TraceEvent } from '../../shared/trace/event.ts';
import { textOf } from '../../shared/trace/message.ts';
import type { SearchMatch } from '../../shared/trace/summary.ts';

const MAX_TERMS = 32;
const SNIPPET_BEFORE = 24;
const SNIPPET_AFTER = 100;
const WORD = /[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu;
const UNSPACED_SCRIPT = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/gu;
const JSON_START = /^\s*[[{][\s[{]*"/;
const JSON_ESCAPE = /\\(?:u[\da-fA-F]{4}|["\\/bfnrt])/g;
// oxlint-disable-next-line no-control-regex
const COLOUR = /\u001b\[[\d;]*[mK]/g;

function leavesOf(value: unknown): string[] {
  if (typeof value !== 'object' || value === null) return [String(value)];
  return Object.values(value).flatMap(leavesOf);
}

/**
 * What was said and done. System prompts and tool definitions are left out: every run of an agent
 * has them, so they would match them all.
 */
export function searchableTexts(event: TraceEvent): string[] {
  switch (event.type) {
    case 'user.message':
    case 'model.ended':
      return event.message.parts.flatMap((part) => ('text' in part ? [part.text] : []));
    case 'tool.requested':
      return [[event.name, ...leavesOf(event.arguments ?? event.argumentsText)].join(' ')];
    case 'tool.ended':
      return [textOf(event.result.content)];
    case 'model.failed':
    case 'discovery.ended':
      return event.error === null ? [] : [event.error];
    default:
      return [];
  }
}

/** A text as it reads. JSON's escapes and a terminal's colours would join or hide its words. */
export function readable(text: string): string {
  const unescaped = JSON_START.test(text)
    ? text.replace(JSON_ESCAPE, (escape) => String(JSON.parse(`"${escape}"`)))
    : text;
  return unescaped.replace(COLOUR, '');
}

/** The tokenizer splits at spaces, so scripts that have none are indexed by the character. */
export function spaced(text: string): string {
  return text.replace(UNSPACED_SCRIPT, ' $& ');
}

/** Each term is a word or a quoted phrase, given as its words. Punctuation is never syntax. */
export function parseSearch(search: string): string[][] {
  const terms = (search.match(/"[^"]+"|\S+/g) ?? [])
    .map((term) => [...(spaced(term).match(WORD) ?? [])])
    .filter((words) => words.length > 0);
  if (terms.length > MAX_TERMS) throw new InputError(`Search for at most ${MAX_TERMS} words.`);
  return terms;
}

export function ftsPhrase(words: readonly string[]): string {
  return `"${words.join(' ')}"*`;
}

/** Drops accents and keeps every offset. */
function unaccented(text: string): string {
  return text.replace(/[\u00c0-\u024f\u1e00-\u1eff]/g, (letter) =>
    letter.normalize('NFD').charAt(0),
  );
}

export function snippetOf(text: string, terms: readonly string[][]): Omit<SearchMatch, 'step'> {
  const phrases = terms.map((words) => words.map(unaccented).join('[^\\p{L}\\p{N}]*')).join('|');
  const plain = unaccented(text);
  const found =
    new RegExp(`(?<![\\p{L}\\p{N}])(?:${phrases})`, 'iu').exec(plain) ??
    new RegExp(phrases, 'iu').exec(plain);
  const start = found?.index ?? 0;
  const end = start + (found?.[0].length ?? 0);
  const piece = (from: number, to: number) =>
    text.slice(Math.max(0, from), to).replace(/\s+/g, ' ').toWellFormed();
  const before = piece(start - SNIPPET_BEFORE, start);
  return {
    before: start > SNIPPET_BEFORE ? `…${before.replace(/^\S* /, '')}` : before,
    match: piece(start, end),
    after: piece(end, end + SNIPPET_AFTER) + (end + SNIPPET_AFTER < text.length ? '…' : ''),
  };
}
