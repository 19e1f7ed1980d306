import { modelLabel } from '../../shared/agent/agent.ts';
import { planCaveats } from '../../shared/experiment/caveats.ts';
import type { Plan } from '../../shared/experiment/plan.ts';
import type { Experiment } from '../../shared/experiment/record.ts';
import type { Comparison, Results } from '../../shared/experiment/results.ts';
import type { Count } from '../../shared/experiment/statistics.ts';
import { formatDifference } from '../../shared/experiment/wording.ts';
import { plural } from '../../shared/text.ts';
import type { Note } from '../../shared/trace/decision.ts';

const REASONS = new Map([
  ['greedy', 'the model was set to repeat one answer'],
  ['forced-choice', 'tool_choice left the model no choice'],
  ['same-arms', 'both arms sent the same request'],
]);

function reasonOf({ code, severity, message }: Note): string | undefined {
  // `required` and a list of allowed tools still leave a choice among tools.
  const leavesAChoice = code === 'forced-choice' && !message.endsWith('means nothing.');
  return severity === 'warning' && !leavesAChoice ? REASONS.get(code) : undefined;
}

/** For each arm after the first, why its verdict would mean nothing, or null when it holds. */
export function voidingReasons(plan: Plan): (string | null)[] {
  return plan.arms.slice(1).map((arm) => {
    const pair = { ...plan, arms: [...plan.arms.slice(0, 1), arm] };
    return planCaveats(pair).map(reasonOf).find(Boolean) ?? null;
  });
}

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
