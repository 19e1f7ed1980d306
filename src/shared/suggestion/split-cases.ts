import type { Case } from '../experiment/plan.ts';
import { seededRandom, shuffled } from '../experiment/random.ts';
import { groupBy } from '../group-by.ts';
import { plural } from '../text.ts';
import { promptOf, wordsOf } from './prompts.ts';

const MIN_PROMPTS = 8;
const MIN_PROMPTS_OF_TOOL = 4;

export interface Split {
  /** The writer sees these, and candidates are picked on them. */
  search: Case[];
  /** Asked once, after the pick. */
  heldOut: Case[];
}

function byPrompt(cases: readonly Case[]): Case[][] {
  return [...groupBy(cases, (each) => wordsOf(promptOf(each)).join(' ')).values()];
}

/** Halves the prompts of each expected tool. An odd one out is held out. */
export function splitCases(cases: readonly Case[], seed: number): Split {
  const strata = [...groupBy(byPrompt(cases), ([first]) => first?.expect).values()];
  // Alone, a tool's only prompt would always be held out, and the search would see no theft of it.
  const lone = strata.filter(({ length }) => length === 1).flat();
  const searched = new Set(
    [...strata.filter(({ length }) => length > 1), lone].flatMap((prompts, index) =>
      shuffled(prompts, seededRandom(seed, index))
        .slice(0, Math.floor(prompts.length / 2))
        .flat(),
    ),
  );
  return {
    search: cases.filter((each) => searched.has(each)),
    heldOut: cases.filter((each) => !searched.has(each)),
  };
}

/** Null when the cases can be split. A tool that no case expects can still steal calls. */
export function whyTooFew(cases: readonly Case[], tool: string): string | null {
  const prompts = byPrompt(cases);
  const own = prompts.filter(([first]) => first?.expect === tool).length;
  const isExpected = cases.some(({ expect }) => expect === tool);
  if (prompts.length >= MIN_PROMPTS && (!isExpected || own >= MIN_PROMPTS_OF_TOOL)) return null;
  const has = plural(prompts.length, 'different prompt');
  return isExpected
    ? `Too few cases to split: ${has}, ${own} of them for ${tool}. It takes ${MIN_PROMPTS}, with ${MIN_PROMPTS_OF_TOOL} for the tool.`
    : `Too few cases to split: ${has}. It takes ${MIN_PROMPTS}.`;
}
