import { groupBy } from '../group-by.ts';
import { plural } from '../text.ts';
import { both, SIDES, type Both, type Found, type Place, type Side } from './comparison.ts';
import { argumentsOf, contentText, structuredOf, USE_KEYS } from './move-keys.ts';
import type { Move, Use } from './read-run.ts';

const STATUS_WORDS = { error: 'Failed', denied: 'Denied', unanswered: 'Not answered' };

export const placeOf = ({ step, call }: Move): Place => ({ step, call });

const callText = (use: Use) => `${use.name}(${argumentsOf(use)})`;

function resultText({ status, result }: Use): string {
  const text = result ? contentText(result.content) : '';
  if (status === 'ok' || status === 'pending') return text;
  return text ? `${STATUS_WORDS[status]}: ${text}` : STATUS_WORDS[status];
}

function moveText({ kind, text, parts, uses }: Move): string {
  const words = {
    message: `Message: ${contentText(parts)}`,
    answer: `Answer: ${text}`,
    unusable: `A reply that could not be used: ${text}`,
    failed: `No reply: ${text}`,
    stopped: 'Stopped before a reply',
    pending: 'Waiting for a reply',
  };
  return kind === 'calls' || kind === 'tool' ? uses.map(callText).join('\n') : words[kind];
}

/** Equal calls pair first, then those with equal arguments, then those of one tool. */
function pairUses(uses: Both<readonly Use[]>) {
  const [wholeKey] = USE_KEYS;
  let left = both((side) =>
    uses[side]
      .map((use) => ({ use, key: wholeKey(use) }))
      .toSorted((a, b) => Number(a.key > b.key) - Number(a.key < b.key))
      .map(({ use }) => use),
  );
  const partners = new Map<Use, Use>();
  for (const keyOf of USE_KEYS) {
    const waiting = groupBy(left.after, keyOf);
    for (const use of left.before) {
      const partner = waiting.get(keyOf(use))?.shift();
      if (partner) partners.set(use, partner);
    }
    const taken = new Set([...partners.keys(), ...partners.values()]);
    const { before, after } = left;
    left = both((side) => ({ before, after })[side].filter((use) => !taken.has(use)));
  }
  const pairs = uses.before.flatMap((before) => {
    const after = partners.get(before);
    return after ? [{ before, after }] : [];
  });
  return { pairs, left };
}

function useChanges(moves: Both<Move>, uses: Both<Use>): Found[] {
  const at = both((side) => ({
    ...placeOf(moves[side]),
    step: uses[side].step ?? moves[side].step,
  }));
  function differing(kind: 'arguments' | 'result', label: string, read: typeof structuredOf) {
    const values = both((side) => read(uses[side]));
    const byUser = SIDES.filter((side) =>
      kind === 'result'
        ? uses[side].resultByUser
        : uses[side].argumentsByUser || moves[side].byUser,
    );
    const tool = uses.before.name;
    const found: Found = { direction: 'out', kind, label, tool, ...values, at, byUser };
    return values.before === values.after ? [] : [found];
  }
  const sent = differing('arguments', 'Arguments', argumentsOf);
  if (SIDES.some((side) => uses[side].status === 'pending')) return sent;
  // Structured content mostly repeats the text, so it is named only where it alone differs.
  const [result] = [
    ...differing('result', 'Result', resultText),
    ...differing('result', 'Result status', ({ status }) => status),
    ...differing('result', 'Structured result', structuredOf),
  ];
  return result ? [...sent, result] : sent;
}

/** What differs between two messages, or between two model calls and their tool calls. */
export function moveChanges(moves: Both<Move>): Found[] {
  function differing(kind: Found['kind'], label: string, read: (side: Side) => string | null) {
    const values = both(read);
    const found: Found = {
      direction: kind === 'message' ? 'in' : 'out',
      kind,
      label,
      tool: null,
      ...values,
      at: both((side) => placeOf(moves[side])),
      byUser: SIDES.filter((side) => moves[side].byUser),
    };
    return values.before === values.after ? [] : [found];
  }
  const kinds = SIDES.map((side) => moves[side].kind);
  const whole = (side: Side) => moveText(moves[side]);
  const words = (side: Side) => moves[side].text;
  if (kinds.includes('pending')) return [];
  if (kinds.includes('message'))
    return differing('message', 'Message', (side) => contentText(moves[side].parts));
  if (kinds.some((kind) => kind === 'unusable' || kind === 'failed' || kind === 'stopped'))
    return differing('reply', 'Reply', whole);
  if (kinds.every((kind) => kind === 'answer')) return differing('answer', 'Answer', words);
  if (kinds.includes('answer')) return differing('tools', 'Tools called', whole);

  const { pairs, left } = pairUses(both((side) => moves[side].uses));
  const others = differing(
    'tools',
    'Tools called',
    (side) => left[side].map(callText).join('\n') || null,
  );
  return [
    ...others,
    ...pairs.flatMap((uses) => useChanges(moves, uses)),
    // Other calls come with other words, which is no news.
    ...(others.length > 0 ? [] : differing('wording', 'Words beside the calls', words)),
  ];
}

/** A stretch that only one run has is one change, however long. */
export function loneChange(side: Side, first: Move, moves: readonly Move[]): Found {
  const messages = moves.filter(({ kind }) => kind === 'message').length;
  const calls = moves.filter(({ call }) => call !== null).length;
  const counts = [
    [messages, 'message'],
    [calls, 'model call'],
    [moves.length - messages - calls, 'tool call'],
  ] as const;
  const things = counts.flatMap(([count, noun]) => (count ? [plural(count, noun)] : []));
  return {
    direction: 'out',
    kind: 'steps',
    label: `Only ${side}: ${things.join(', ')}`,
    tool: null,
    ...both((each) => (each === side ? moves.map(moveText).join('\n') : null)),
    at: both((each) => (each === side ? placeOf(first) : null)),
    byUser: first.byUser ? [side] : [],
  };
}
