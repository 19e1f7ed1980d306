import { findReasoning } from '../formats/reasoning-block.ts';
import { readValue } from '../formats/values/read-value.ts';
import { isJsonObject } from '../json.ts';
import { clip } from '../text.ts';
import { wordsOf } from './prompts.ts';

/** The longest description that every provider takes. A longer present text raises the limit. */
const MIN_LENGTH_LIMIT = 1024;
const MAX_READ_LENGTH = 50_000;
/** A run of this many of a prompt's words is a copy, and so is the whole of a shorter prompt. */
const COPIED_WORDS = 8;
const MIN_COPIED_WORDS = 4;

/** Joiners stay, since some scripts and emoji need them. */
const INVISIBLE = /(?![\n\t\u200c\u200d])[\p{Cc}\p{Cf}]/gu;
const TAGGED = /<description>([^]*?)<\/description>/i;
const FENCED = /^(?:[^\n]{0,200}\n){0,3}?```[\w-]{0,20}\n([^]*?)\n?```/;
const COURTESY = /^(?:sure|certainly|of course|okay|ok|absolutely)[!.,]\s*/i;
const LEAD_IN =
  /^[#*_ ]{0,8}(?:here(?:'s|’s| is)\b[^\n:]{0,160}|(?:(?:the|a|an|my|new|better|improved|revised|rewritten|updated|suggested|final|tool) ){0,4}(?:description|rewrite)(?: (?:of|for) [^\n:]{1,100})?(?: is| could be| would be)?)[*_ ]{0,4}(?::[*_]{0,2}|\n)\s*/i;
const AFTERWORD =
  /\n\s{0,8}(?:-{3,}|[#*_( ]{0,8}(?:(?:explanation|rationale|reasoning|word count|changes made|why this works)\b|this (?:(?:new|revised|improved|updated) )?(?:description|version|rewrite)\b|let me know\b|i (?:hope|have|kept|added|made)\b))/i;
const WRAPPED = /^(?:"([^"]*)"|“([^“”]*)”|'([^']*)'|`([^`]*)`|\*\*([^*]*)\*\*)\.?(?=$|\n\n)/;

export interface WriterReply {
  text: string;
  /** The reply ran out of tokens. */
  isCutOff: boolean;
}

export interface CandidateRules {
  /** The name that the writer knows the tool by. */
  name: string;
  present: string;
  earlier: readonly string[];
  /** Of the search cases. Checking the held-out ones would let them steer the search. */
  prompts: readonly string[];
}

interface Extract {
  text: string;
  /** Something marks its end, so a reply that is cut off later still holds all of it. */
  isClosed: boolean;
}

function describedIn(value: unknown): string | undefined {
  if (Array.isArray(value)) return describedIn(value[0]);
  if (!isJsonObject(value)) return undefined;
  const [, own] =
    Object.entries(value).find(([key]) => /^(?:\w+[_ ])?description$/i.test(key)) ?? [];
  return typeof own === 'string' ? own : Object.values(value).map(describedIn).find(Boolean);
}

function withoutLabels(text: string, name: string): string {
  const bare = text.replace(COURTESY, '').replace(LEAD_IN, '');
  const label = /^(?:- )?[*`]{0,2}([^\s:*`]{1,128})[*`]{0,2}:\*{0,2}\s*/.exec(bare);
  return label?.[1] === name ? bare.slice(label[0].length).replace(LEAD_IN, '') : bare;
}

function extract(reply: string, name: string): Extract {
  const enclosed = TAGGED.exec(reply)?.[1] ?? FENCED.exec(reply)?.[1];
  const text = withoutLabels((enclosed ?? reply.replace(/^<description>/i, '')).trim(), name);
  const json = /^[[{]/.test(text) ? readValue(text) : null;
  if (json?.ok && (isJsonObject(json.node.value) || json.node.end === text.length)) {
    return { text: describedIn(json.node.value) ?? '', isClosed: true };
  }
  const end = text.search(AFTERWORD);
  const body = (end < 0 ? text : text.slice(0, end)).trim();
  const wrapped = WRAPPED.exec(body);
  // Bold text with more after it is a heading, not the whole description.
  const inner = wrapped?.slice(1, wrapped[0] === body ? undefined : 3).find((part) => part != null);
  if (inner !== undefined) return { text: withoutLabels(inner, name), isClosed: true };
  return { text: body, isClosed: enclosed !== undefined || end >= 0 };
}

const phrase = (words: readonly string[]) => ` ${words.join(' ')} `;

function copiesPrompt(text: string, { present, prompts }: CandidateRules): boolean {
  const [written, allowed] = [phrase(wordsOf(text)), phrase(wordsOf(present))];
  return prompts.map(wordsOf).some((words) => {
    const length = Math.min(COPIED_WORDS, words.length);
    if (length < MIN_COPIED_WORDS) return false;
    return words.slice(length - 1).some((_word, start) => {
      const run = phrase(words.slice(start, start + length));
      return written.includes(run) && !allowed.includes(run);
    });
  });
}

function rejectionOf(text: string, rules: CandidateRules): string | null {
  const isSame = (other: string) => other.replace(/\s+/g, ' ').trim() === text.replace(/\s+/g, ' ');
  if (!/[\p{L}\p{N}]/u.test(text)) return 'The reply has no description in it.';
  if (isSame(rules.present)) return 'It is the present description.';
  if (rules.earlier.some(isSame)) return 'It repeats an earlier rewrite.';
  return copiesPrompt(text, rules) ? 'It copies the words of a test case.' : null;
}

/** Finds the description in a reply, past reasoning, greetings, labels, quotes, fences and JSON. */
export function readCandidate(
  reply: WriterReply,
  rules: CandidateRules,
): { text: string; rejection: string | null } {
  const whole = reply.text.replace(/\r\n?/g, '\n');
  const start = findReasoning(whole, (before) => before.trim() !== '').end;
  const found = extract(whole.slice(start, start + MAX_READ_LENGTH).trim(), rules.name);
  const text = found.text.replace(INVISIBLE, '').trim();
  const limit = Math.max(MIN_LENGTH_LIMIT, rules.present.length * 2);
  if (text.length > limit) {
    const rejection = `It is longer than ${limit.toLocaleString('en-US')} characters.`;
    return { text: clip(text, 200), rejection };
  }
  if (reply.isCutOff && !found.isClosed) {
    return { text, rejection: 'The reply ran out of tokens before the description ended.' };
  }
  return { text, rejection: rejectionOf(text, rules) };
}
