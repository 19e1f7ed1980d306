import type { JsonObject } from '../../../shared/json.ts';
import { candidatesFor, cueFor, type Candidate } from './candidates.ts';
import type { Clause } from './clause.ts';
import { overlaps } from './mentions.ts';
import { knowsWord, type ToolProfile } from './rank-tools.ts';
import { slotsOf, type Slot } from './slots.ts';
import { isContentWord } from '../../../shared/words.ts';

export interface Background {
  /** What was said before this clause, latest first. */
  earlier: readonly Clause[];
  /** What the clause before it returned, for "save the result". */
  result: string | undefined;
}

export type Filling = { ok: true; calls: JsonObject[] } | { ok: false; missing: string };

const LEAD_IN = /^(?:[\s:,]|(?:that says|saying|says|that|to|with|about|for|of|on|as|me)\b)+/i;
const REFERS_BACK =
  /^(?:(?:with|of|about|as|in|to) )?(?:it|that|this|them|the (?:result|answer|output)s?)\b(?: (?:as|in|to)\b.*)?$/i;
const LIST_JOINT = /^(?:,? (?:and|or|&|vs\.?)(?: (?:in|for|at|of))? |, )$/;

/** What is left of a clause after its command, which is the leading words that the tool knows. */
function freeText(
  slot: Slot,
  clause: Clause,
  profile: ToolProfile,
  { result }: Background,
): string {
  const text = clause.text.replace(/[.\s]+$/, '');
  const [verb] = clause.words;
  const isCommand = verb !== undefined && verb.start === 0 && isContentWord(verb);
  if (slot.kind === 'query' && !(isCommand && knowsWord(profile, verb))) return text;
  if (slot.kind === 'text' && !isCommand) return '';

  const isOwn = (index: number) => {
    const word = clause.words[index];
    if (!word || /^(?:to|that|for|about|with)$/.test(word.lower)) return false;
    return (
      (index === 0 || knowsWord(profile, word) || !isContentWord(word)) &&
      !text.slice(0, word.start).includes(':')
    );
  };
  const firstOther = clause.words.findIndex((_, index) => !isOwn(index));
  const own = clause.words.slice(0, firstOther < 0 ? undefined : firstOther);
  const rest = text.slice(own.findLast((word) => knowsWord(profile, word))?.end ?? 0).trim();
  const refersBack =
    rest === '' || REFERS_BACK.test(rest) || REFERS_BACK.test(text.slice(verb?.end).trim());
  return refersBack ? (result ?? '') : rest.replace(LEAD_IN, '');
}

/** Gives each value to the parameter that its neighbours point at, then the rest in order. */
function assign(
  slots: readonly Slot[],
  clause: Clause,
  profile: ToolProfile,
): Map<Slot, Candidate[]> {
  const pairs = slots.flatMap((slot) =>
    candidatesFor(slot, clause, profile).map((candidate) => ({
      slot,
      candidate,
      cue: cueFor(slot, candidate, clause),
    })),
  );
  const rank = ({ slot, cue }: (typeof pairs)[number]) =>
    cue * 4 + (slot.required ? 2 : 0) + (slot.kind === 'unknown' ? 0 : 1);
  const assigned = new Map<Slot, Candidate[]>();
  const used: Candidate[] = [];
  const isUsed = (candidate: Candidate) => used.some((other) => overlaps(other, candidate));
  const ranked = pairs.toSorted((a, b) => rank(b) - rank(a));
  for (const { slot, candidate, cue } of ranked) {
    const isGuess = !slot.required && slot.kind === 'number' && cue === 0;
    if (assigned.has(slot) || isUsed(candidate) || isGuess) continue;
    assigned.set(slot, [candidate]);
    used.push(candidate);
  }
  for (const [slot, values] of assigned) {
    const spare = pairs.filter((pair) => pair.slot === slot && !isUsed(pair.candidate));
    const more = spare.map((pair) => pair.candidate);
    const all = [...values, ...more].toSorted((a, b) => a.start - b.start);
    assigned.set(slot, slot.isList ? all : listedWith(values, more, clause.text));
  }
  return assigned;
}

/** "Tokyo, Paris and Oslo" is three values, but "Paris, France" is one. */
function listedWith(first: Candidate[], others: readonly Candidate[], text: string): Candidate[] {
  const list = [...first];
  let length = 1;
  for (const next of others) {
    const joint = text.slice(list.at(-1)?.end, next.start);
    if (!LIST_JOINT.test(joint)) continue;
    list.push(next);
    if (joint !== ', ') length = list.length;
  }
  return list.slice(0, length);
}

/** A value for a parameter that the clause does not spell out. */
function inferred(
  slot: Slot,
  clause: Clause,
  profile: ToolProfile,
  background: Background,
): unknown {
  if (slot.kind === 'flag') {
    const at = clause.words.findIndex((word) => word.lower === slot.nameWords[0]);
    const isSaid = slot.nameWords.every((name) => clause.words.some((word) => word.lower === name));
    if (isSaid) return !/^(?:no|not|without)$/.test(clause.words[at - 1]?.lower ?? '');
  }
  if (!slot.required) return undefined;
  if (slot.schema.default !== undefined) return slot.schema.default;
  if (slot.kind === 'flag') return false;
  if (slot.choices.length === 1) return slot.choices[0];
  if (slot.kind === 'object' && !slot.isList) {
    const inner = fill(slotsOf(slot.schema), clause, profile, background);
    return inner.ok ? inner.calls[0] : undefined;
  }
  const value =
    slot.kind === 'text' || slot.kind === 'query' || slot.kind === 'unknown'
      ? freeText(slot, clause, profile, background) || undefined
      : background.earlier
          .flatMap(({ mentions }) => mentions)
          .find(({ kind }) => kind === slot.kind && kind !== 'number')?.value;
  return slot.isList && value !== undefined ? [value] : value;
}

function fill(
  slots: readonly Slot[],
  clause: Clause,
  profile: ToolProfile,
  background: Background,
): Filling {
  const assigned = assign(slots, clause, profile);
  const options = new Map<string, unknown[]>();
  for (const slot of slots) {
    const found = assigned.get(slot)?.map(({ value }) => value);
    const values =
      found && slot.isList ? [found] : (found ?? [inferred(slot, clause, profile, background)]);
    if (values[0] !== undefined) options.set(slot.name, values);
    else if (slot.required) return { ok: false, missing: slot.name };
  }
  const first = Object.fromEntries([...options].map(([name, values]) => [name, values[0]]));
  const listed = [...options].find(([, values]) => values.length > 1);
  return {
    ok: true,
    calls: listed ? listed[1].map((value) => ({ ...first, [listed[0]]: value })) : [first],
  };
}

/** The arguments that a clause gives a tool: one set for each value of a list such as "A and B". */
export function fillArguments(
  clause: Clause,
  profile: ToolProfile,
  background: Background,
): Filling {
  return fill(profile.slots, clause, profile, background);
}
