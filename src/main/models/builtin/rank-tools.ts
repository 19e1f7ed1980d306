import { stemmer } from 'stemmer';
import type { ToolSignature } from '../../../shared/trace/tool.ts';
import type { Clause } from './clause.ts';
import { overlaps, type Mention } from './mentions.ts';
import { slotsOf, type Slot } from './slots.ts';
import {
  identifierWords,
  isContentWord,
  stemsOf,
  wordsOf,
  type Word,
} from '../../../shared/words.ts';

/** What a match is worth, by where in the tool's definition it is. */
const WORTH = { summary: 1, description: 0.85, name: 0.5, parameters: 0.25, related: 0.6 };
/** What a request's word is worth, by its part in the sentence. */
const WEIGHT = { subject: 2, command: 2, plain: 1, name: 0.3 };
const DETERMINER = /^(?:a|an|the|my|our|your|some|any|this|that)$/;
/** A tool named for one of these must be asked for by a verb; a shared noun is not enough. */
const DRASTIC = /^(?:delete|remove|erase|clear|drop|destroy|write|overwrite|edit|move|create)$/;

export interface ToolProfile {
  tool: ToolSignature;
  slots: Slot[];
  summary: Set<string>;
  description: Set<string>;
  name: Set<string>;
  parameters: Set<string>;
  isDrastic: boolean;
}

export interface Match {
  profile: ToolProfile;
  score: number;
  /** The request's words that matched. */
  words: string[];
}

interface Term {
  label: string;
  stem: string;
  weight: number;
}

export function profileOf(tool: ToolSignature): ToolProfile {
  const slots = slotsOf(tool.parameters);
  const name = identifierWords(tool.name);
  return {
    tool,
    slots,
    summary: stemsOf(wordsOf(tool.description.split(/[.!?]\s/, 1).join(''))),
    description: stemsOf(wordsOf(tool.description)),
    name: stemsOf(name),
    parameters: new Set(slots.flatMap((slot) => [...slot.stems])),
    isDrastic: name.some((word) => DRASTIC.test(word.lower)),
  };
}

export function knowsWord(
  { description, name }: ToolProfile,
  { stem }: Pick<Word, 'stem'>,
): boolean {
  return description.has(stem) || name.has(stem);
}

/** A value stands for the word for its kind: `2 + 2` matches a tool that speaks of expressions. */
function kindWord({ kind, value }: Mention): string | null {
  if (kind === 'path') return /[^./\\]\.\w+$/.test(value) ? 'file' : 'directory';
  return kind === 'expression' || kind === 'url' ? kind : null;
}

function termsOf({ words, mentions }: Clause): Term[] {
  const terms = words.flatMap((word, index): Term[] => {
    if (!isContentWord(word)) return [];
    const isName = mentions.some((mention) => mention.kind === 'name' && overlaps(word, mention));
    const isSubject = DETERMINER.test(words[index - 1]?.lower ?? '');
    const role = isSubject ? 'subject' : isName ? 'name' : index === 0 ? 'command' : 'plain';
    return [{ label: word.lower, stem: word.stem, weight: WEIGHT[role] }];
  });
  for (const kind of mentions.map(kindWord)) {
    if (kind) terms.push({ label: `(${kind})`, stem: stemmer(kind), weight: WEIGHT.plain });
  }
  return terms.filter((term, index) => terms.findIndex(({ stem }) => stem === term.stem) === index);
}

/** Forms that the stemmer keeps apart, such as "convert" and "conversion". */
function isRelated(a: string, b: string): boolean {
  const shared = Math.max(5, Math.min(a.length, b.length) - 1);
  return a.length >= shared && b.startsWith(a.slice(0, shared));
}

function worthIn(profile: ToolProfile, { stem, label }: Term): number {
  const inName = profile.name.has(stem) ? WORTH.name : 0;
  if (profile.summary.has(stem)) return WORTH.summary + inName;
  if (profile.description.has(stem)) return WORTH.description + inName;
  const isTaken = profile.slots.some((slot) => slot.required && label === `(${slot.kind})`);
  if (isTaken || [...profile.description].some((other) => isRelated(stem, other)))
    return WORTH.related + inName;
  return inName || (profile.parameters.has(stem) ? WORTH.parameters : 0);
}

function matchOf(
  profile: ToolProfile,
  terms: readonly (Term & { rarity: number })[],
): Match | null {
  const hits = terms
    .map((term) => ({ ...term, worth: worthIn(profile, term) }))
    .filter(({ worth }) => worth > 0);
  if (!hits.some(({ worth, weight }) => worth > WORTH.parameters && weight > WEIGHT.name))
    return null;
  const sum = hits.reduce((total, { weight, worth, rarity }) => total + weight * worth * rarity, 0);
  // Between tools that match alike, the one whose name and description say least else wins.
  const unaskedFor = [...profile.name].filter((stem) => !terms.some((term) => term.stem === stem));
  const focus =
    0.92 ** Math.min(unaskedFor.length, 3) * (0.95 + 0.05 / (1 + profile.description.size / 20));
  return { profile, score: sum * focus, words: hits.map(({ label }) => label) };
}

/** The tools that share words with a clause, best first. A word counts more the fewer have it. */
export function rankTools(clause: Clause, profiles: readonly ToolProfile[]): Match[] {
  const terms = termsOf(clause).map((term) => {
    const holders = profiles.filter((profile) => knowsWord(profile, term)).length;
    return { ...term, rarity: 1 / (1 + Math.log(Math.max(1, holders)) / 2) };
  });
  const [verb] = clause.words;
  const isAskedFor = (profile: ToolProfile) =>
    !profile.isDrastic ||
    (verb !== undefined && (profile.summary.has(verb.stem) || profile.name.has(verb.stem)));
  return profiles
    .filter(isAskedFor)
    .flatMap((profile) => matchOf(profile, terms) ?? [])
    .toSorted((a, b) => b.score - a.score);
}
