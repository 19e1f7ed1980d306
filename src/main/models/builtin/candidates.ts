import type { Clause } from './clause.ts';
import { canBeName, overlaps, type Mention, type MentionKind } from './mentions.ts';
import { knowsWord, type ToolProfile } from './rank-tools.ts';
import type { Slot } from './slots.ts';
import { stringOf } from '../../../shared/json.ts';
import { wordsOf, type Word } from '../../../shared/words.ts';

/** A value that could fill a parameter, and where the clause has it. */
export interface Candidate {
  value: unknown;
  start: number;
  end: number;
}

const ANY_VALUE: readonly MentionKind[] = ['quoted', 'path', 'url', 'email', 'name', 'date'];

function choicesIn({ text }: Clause, choices: readonly unknown[]): Candidate[] {
  return choices
    .flatMap((value) => {
      const spelling = stringOf(value).replace(/[^\p{L}\p{N}]+/gu, '.');
      if (!/[\p{L}\p{N}]/u.test(spelling)) return [];
      // A short code such as "IN" or "US" must not match the ordinary word.
      const flags = spelling.length < 3 ? 'gu' : 'giu';
      const found = text.matchAll(
        new RegExp(`(?<![\\p{L}\\p{N}])${spelling}s?(?![\\p{L}\\p{N}])`, flags),
      );
      return [...found].map(({ 0: word, index }) => ({
        value,
        start: index,
        end: index + word.length,
      }));
    })
    .toSorted((a, b) => a.start - b.start);
}

/** For a request with no capitals to go by: "weather in new york", or "Tokyo weather". */
function unmarkedNames({ text, words }: Clause, profile: ToolProfile): Candidate[] {
  const isFree = (word: Word) => canBeName(word.text) && !knowsWord(profile, word);
  const names: Candidate[] = [];
  let run: Word[] | null = null;
  const close = () => {
    const [start, end] = [run?.[0]?.start, run?.at(-1)?.end];
    if (start !== undefined)
      names.push({ value: text.slice(start, end), start, end: end ?? start });
  };
  for (const word of words) {
    if (run && isFree(word)) {
      run.push(word);
      continue;
    }
    close();
    const opens =
      /^(?:in|at|for|of)$/.test(word.lower) || (word.lower === 'and' && names.length > 0);
    run = opens ? [] : null;
  }
  close();
  const [first, second] = words;
  const leads =
    first && second && isFree(first) && /^\p{Lu}/u.test(first.text) && knowsWord(profile, second);
  return names.length === 0 && leads ? [{ ...first, value: first.text }] : names;
}

/** The values in a clause that suit a parameter, in order. */
export function candidatesFor(slot: Slot, clause: Clause, profile: ToolProfile): Candidate[] {
  const ofKind = (...kinds: readonly string[]): Mention[] =>
    clause.mentions.filter((mention) => kinds.includes(mention.kind));
  switch (slot.kind) {
    case 'choice':
      return choicesIn(clause, slot.choices);
    case 'number':
      return ofKind('number')
        .map((mention) => ({ ...mention, value: Number(mention.value) }))
        .filter(({ value }) => !slot.types.includes('integer') || Number.isInteger(value));
    case 'name': {
      const choices = choicesIn(
        clause,
        profile.slots.flatMap((each) => each.choices),
      );
      const isName = (found: Candidate) => !choices.some((choice) => overlaps(found, choice));
      const isToolWord = ({ value }: Mention) =>
        wordsOf(value).every((word) => profile.name.has(word.stem));
      const marked = ofKind('name', 'quoted').filter(
        (found) => isName(found) && !isToolWord(found),
      );
      return marked.length > 0 || !slot.required
        ? marked
        : unmarkedNames(clause, profile).filter(isName);
    }
    case 'text':
    case 'query':
      return ofKind('quoted');
    case 'unknown':
      return slot.required ? ofKind(...ANY_VALUE) : [];
    default: {
      const exact = ofKind(slot.kind);
      return exact.length > 0 || !slot.required ? exact : ofKind('quoted');
    }
  }
}

/** How strongly the words around a value point at a parameter: "to JPY", "the first 3 lines". */
export function cueFor(slot: Slot, { start, end }: Candidate, { words }: Clause): number {
  const before = words.findLast((word) => word.end <= start);
  const after = words.find((word) => word.start >= end);
  const isNamed =
    before !== undefined && before.lower.length > 1 && slot.nameWords.includes(before.lower);
  const described = [before, after].filter(
    (word) => word && slot.kind === 'number' && slot.stems.has(word.stem),
  );
  return (isNamed ? 3 : 0) + described.length;
}
