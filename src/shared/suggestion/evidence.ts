import type { Case } from '../experiment/plan.ts';
import type { Sample } from '../experiment/record.ts';
import { tally } from '../experiment/results.ts';

export interface Failure {
  case: Case;
  /** The most frequent of its wrong decisions. */
  choice: string;
}

/** What one text of a tool did on the search cases. */
export interface Evidence {
  /** The tool was expected and not called rightly, or was called in another's place. */
  failures: Failure[];
  /** The tool was expected, and every answer passed. */
  successes: Case[];
}

export function evidenceOf(
  tool: string,
  cases: readonly Case[],
  samples: readonly Sample[],
): Evidence {
  const answers = cases.map((): Sample[] => []);
  for (const sample of samples) if (sample.choice !== null) answers[sample.case]?.push(sample);
  const evidence: Evidence = { failures: [], successes: [] };
  for (const [index, each] of cases.entries()) {
    const isOwn = each.expect === tool;
    const own = answers[index] ?? [];
    const wrong = own.filter(({ passed, choice }) => !passed && (isOwn || choice === tool));
    const [commonest] = tally(wrong).choices;
    if (commonest) evidence.failures.push({ case: each, choice: commonest.choice });
    else if (isOwn && own.length > 0) evidence.successes.push(each);
  }
  return evidence;
}
