import { diffChars } from 'diff';

const MAX_NAME_LENGTH = 128;
const MIN_LIKENESS = 0.5;

const lettersOf = (name: string) =>
  name
    .slice(0, MAX_NAME_LENGTH)
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');

/** The share of two names' letters that they have in common, in order. */
function likeness(a: string, b: string): number {
  const common = diffChars(a, b).filter(({ added, removed }) => !added && !removed);
  return (
    (2 * common.reduce((sum, { value }) => sum + value.length, 0)) / (a.length + b.length || 1)
  );
}

/** Undefined when no name is close enough to have been meant. */
export function nearestName(wanted: string, names: readonly string[]): string | undefined {
  return names
    .map((name) => ({ name, score: likeness(lettersOf(wanted), lettersOf(name)) }))
    .filter(({ score }) => score >= MIN_LIKENESS)
    .toSorted((a, b) => b.score - a.score)[0]?.name;
}
