import { canonicalJson } from '../catalogue/canonical-json.ts';
import { plural } from '../text.ts';
import type { Part } from '../trace/message.ts';
import { both, type Both } from './comparison.ts';
import type { Keyed } from './line-up.ts';
import type { Move, Use } from './read-run.ts';

// A shared message holds two runs together more firmly than any one reply.
const MESSAGE_WEIGHTS = [12, 4];
const REPLY_WEIGHTS = [6, 5, 3, 1];

/** FNV-1a. It tells two images apart in a line of text. */
function checksum(text: string): string {
  let sum = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) sum = Math.imul(sum ^ text.charCodeAt(at), 0x01000193);
  return (sum >>> 0).toString(16).padStart(8, '0');
}

/** All of some content, with a line for each image. */
export function contentText(parts: readonly Part[]): string {
  return parts
    .flatMap((part) => {
      if (part.type !== 'image') return part.type === 'text' ? [part.text] : [];
      const bytes = Math.floor((part.data.replace(/=?=$/, '').length * 3) / 4);
      return [`[${part.mimeType}, ${plural(bytes, 'byte')}, ${checksum(part.data)}]`];
    })
    .join('\n');
}

export const argumentsOf = (use: Use) =>
  use.arguments ? canonicalJson(use.arguments) : use.argumentsText;

export const structuredOf = ({ result }: Use) =>
  result?.structured === undefined ? null : canonicalJson(result.structured);

const nameKey = (use: Use) => JSON.stringify(use.name);
const sentKey = (use: Use) => JSON.stringify([use.name, argumentsOf(use)]);
const wholeKey = (use: Use) =>
  sentKey(use) +
  JSON.stringify([use.status, use.result && contentText(use.result.content), structuredOf(use)]);

/** From the finest to the coarsest. No id or time is in any of them. */
export const USE_KEYS = [wholeKey, sentKey, nameKey] as const;

function keysOf({ kind, text, parts, uses }: Move): string[] {
  if (kind === 'message') return [`message ${contentText(parts)}`, 'any message'];
  // Sorted, since parallel calls have no order.
  const [whole, sent, names] = USE_KEYS.map((key) => `${kind} ${uses.map(key).toSorted().join()}`);
  const family = kind === 'tool' ? 'any tool call' : 'any reply';
  return [`${whole} ${text}`, `${sent}`, `${names}`, family];
}

/** Keys become numbers in sorted order, which is the same whichever run comes first. */
export function keyMoves(moves: Both<readonly Move[]>): Both<Keyed[]> {
  const texts = both((side) => moves[side].map(keysOf));
  const distinct = new Set([...texts.before, ...texts.after].flat());
  const numbers = new Map([...distinct].toSorted().map((key, index) => [key, index]));
  return both((side) =>
    texts[side].map((keys, index) => ({
      keys: keys.map((key) => numbers.get(key) ?? -1),
      weights: moves[side][index]?.kind === 'message' ? MESSAGE_WEIGHTS : REPLY_WEIGHTS,
    })),
  );
}
