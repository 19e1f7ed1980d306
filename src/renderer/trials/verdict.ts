import { modelLabel } from '../../shared/agent/agent.ts';
import type { Plan } from '../../shared/experiment/plan.ts';
import type { Experiment } from '../../shared/experiment/record.ts';
import type { Comparison, Results } from '../../shared/experiment/results.ts';
import type { Count } from '../../shared/experiment/statistics.ts';
import { formatDifference } from '../../shared/experiment/wording.ts';
import { plural } from '../../shared/text.ts';

/** What a good sample did, such as `called get_weather`. */
export function expectedDeed({ cases }: Plan): string {
  const expect = cases[0]?.expect ?? null;
  return expect === null ? 'called no tool' : `called ${expect}`;
}

const share = ({ passed, answered }: Count) => `${passed} of ${answered}`;

export function verdictSentence(
  plan: Plan,
  results: Results,
  { arm, verdict, difference }: Comparison,
  voidedBy: string | null,
): string {
  const [baseline, other] = [plan.arms[0]?.label, plan.arms[arm]?.label];
  const [before, after] = [results.arms[0], results.arms[arm]];
  if (!before || !after || !difference) {
    return `There is nothing to compare, because ${before?.answered ? other : baseline} got no answer.`;
  }
  if (voidedBy) return `These samples cannot tell ${other} from ${baseline}, because ${voidedBy}.`;
  const counts = `${expectedDeed(plan)} in ${after.passed} of ${plural(after.answered, 'sample')}, against ${share(before)}`;
  return verdict === 'unclear'
    ? `${other} is not clearly better or worse than ${baseline}: it ${counts}.`
    : `${other} is ${verdict} than ${baseline}: it ${counts}.`;
}

/** For a tool's history, where only its start may show, so the result comes first. */
export function resultNote(
  { plan, results, experiment }: { plan: Plan; results: Results; experiment: Experiment },
  comparison: Comparison,
  voidedBy: string | null,
): string {
  const { arm, verdict, difference } = comparison;
  const model = plan.arms[arm]?.model;
  const lines = [
    `Trial: ${difference && !voidedBy ? `${verdict}, ${formatDifference(difference)}` : 'no verdict'}.`,
    verdictSentence(plan, results, comparison, voidedBy),
    experiment.status !== 'done' && 'It ended early.',
    model && `Model: ${modelLabel(model)}.`,
  ];
  return lines.filter(Boolean).join(' ');
}
