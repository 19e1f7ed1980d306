import { modelLabel } from '../../../shared/agent/agent.ts';
import { planCaveats, resultCaveats } from '../../../shared/experiment/caveats.ts';
import type { Plan } from '../../../shared/experiment/plan.ts';
import { confusionOf, resultsOf, tally } from '../../../shared/experiment/results.ts';
import { formatDifference, formatPercent, formatRate } from '../../../shared/experiment/wording.ts';
import {
  changesOf,
  meetsMinimum,
  missesOf,
  missLabel,
  passRateOf,
} from '../../../shared/suite/scores.ts';
import { SUITE_DEFAULTS, type Suite } from '../../../shared/suite/suite.ts';
import { plural } from '../../../shared/text.ts';
import type { FinishedExperiment } from '../../experiments/record-experiment.ts';

/** What `--json` prints and the other reports word. With an edit, its figures are the edited arm's. */
export function reportOf(suite: Suite, plan: Plan, { experiment, samples }: FinishedExperiment) {
  const results = resultsOf(plan, samples);
  const arm = plan.arms.length - 1;
  const [baseline, decisive, settings] = [results.arms[0], results.arms[arm], plan.arms[arm]];
  if (!baseline || !decisive || !settings) throw new RangeError('The plan has no arm.');
  const [comparison] = results.comparisons;
  const byCase = Map.groupBy(
    samples.filter((sample) => sample.arm === arm),
    (sample) => sample.case,
  );
  const passRate = passRateOf(decisive, plan);
  const minPassRate = suite.minPassRate ?? SUITE_DEFAULTS.minPassRate;
  const caveats = [...planCaveats(plan), ...resultCaveats(experiment, results)];
  const isVoid = Boolean(experiment.outcome?.voidedBy[0]);
  return {
    id: experiment.id,
    name: plan.title,
    model: modelLabel(settings.model),
    status: experiment.status,
    problem: experiment.problem,
    ok: meetsMinimum(experiment, decisive, plan, minPassRate),
    passRate,
    minPassRate,
    passed: decisive.passed,
    samples: plan.cases.length * plan.samples,
    failedRequests: decisive.failed,
    /** Of the answered samples. */
    interval: decisive.rate,
    cases: plan.cases.map(({ label, expect, arguments: wanted }, index) => {
      const own = byCase.get(index) ?? [];
      const counted = tally(own);
      const { id, name } = suite.cases[index] ?? {};
      return {
        id,
        name,
        prompt: label,
        expect,
        arguments: wanted,
        passed: counted.passed,
        samples: plan.samples,
        answered: counted.answered,
        misses: missesOf(counted, expect),
        wrongReplies: [
          ...new Set(own.filter((s) => !s.passed && s.choice !== null).map((s) => s.label)),
        ],
        errors: own.filter(({ choice }) => choice === null).map((sample) => sample.label),
        durationMs: own.reduce((total, { durationMs }) => total + durationMs, 0),
      };
    }),
    confusion: confusionOf(plan, samples, arm),
    edit: comparison
      ? {
          baseline: { passRate: passRateOf(baseline, plan), interval: baseline.rate },
          difference: comparison.difference,
          verdict: isVoid ? 'unclear' : comparison.verdict,
          ...changesOf(plan, results),
        }
      : null,
    caveats,
  };
}

export type SuiteReport = ReturnType<typeof reportOf>;
export type CaseReport = SuiteReport['cases'][number];

export function headline({ passed, samples, passRate, minPassRate }: SuiteReport): string {
  // A rate just below the minimum must not read as equal to it.
  const exactly = (rate: number) => `${Number((rate * 100).toFixed(2))}%`;
  const isClose = passRate !== minPassRate && Math.abs(passRate - minPassRate) < 0.01;
  const rate = isClose ? exactly(passRate) : formatPercent(passRate);
  return `${passed.toLocaleString('en-US')} of ${plural(samples, 'sample')} passed (${rate}); the minimum is ${exactly(minPassRate)}.`;
}

/** The figures after the headline. They hold none of the user's text. */
export function figureLines({ interval, edit }: SuiteReport): string[] {
  if (!interval) return [];
  if (!edit?.baseline.interval || !edit.difference) {
    return [`Of the answers, with the 95% interval: ${formatRate(interval)}.`];
  }
  return [
    `Of the answers, with 95% intervals: ${formatRate(edit.baseline.interval)} before, ${formatRate(interval)} with the edit.`,
    `The edit is ${edit.verdict}: ${formatDifference(edit.difference)}, compared in pairs by case.`,
  ];
}

/** Such as `search_web ×2, 1 request unanswered`. `quote` wraps what a model or a user wrote. */
export function outcomeText(result: CaseReport, quote = (text: string) => text): string {
  const { misses, samples, answered } = result;
  return [
    ...misses.map((miss) => quote(missLabel(miss)) + (samples > 1 ? ` ×${miss.count}` : '')),
    ...(answered < samples ? [`no reply to ${plural(samples - answered, 'request')}`] : []),
  ].join(', ');
}
