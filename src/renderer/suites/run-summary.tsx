import { ArrowRight, CircleCheck, CircleX } from 'lucide-react';
import { useMemo } from 'react';
import { voidingReasons } from '../../shared/experiment/caveats.ts';
import type { Comparison } from '../../shared/experiment/results.ts';
import { NO_CALL } from '../../shared/experiment/tool-keys.ts';
import { formatPercent, formatPoints, formatRate } from '../../shared/experiment/wording.ts';
import { meetsMinimum, missLabel, passRateOf, type Change } from '../../shared/suite/scores.ts';
import { clip, plural } from '../../shared/text.ts';
import { Paged } from '../content/fold.tsx';
import { DifferencePlot, RateBar } from '../experiments/intervals.tsx';
import type { LiveExperiment } from '../experiments/use-experiment.ts';
import { VerdictBadge } from '../experiments/verdict-badge.tsx';
import { ChoiceName } from '../trials/choice.tsx';
import { Badge } from '../ui/display.tsx';

interface RateCardProps {
  run: LiveExperiment;
  arm: number;
  minPassRate: number;
}

export function RateCard({ run: { plan, results, experiment }, arm, minPassRate }: RateCardProps) {
  const result = results.arms[arm];
  if (!result) return null;
  const label = plan.arms.length > 1 ? plan.arms[arm]?.label : 'Pass rate';
  const isRunning = experiment.status === 'running';
  const planned = plan.cases.length * plan.samples;
  const passRate = passRateOf(result, plan);
  const isPassing = meetsMinimum(experiment, result, plan, minPassRate);
  const shownRate = isRunning ? result.rate?.value : passRate;
  return (
    <section className="suite-card stack" aria-label={label}>
      <header className="row">
        <h3 className="spacer">{label}</h3>
        {!isRunning && (
          <Badge tone={isPassing ? 'success' : 'failure'} icon={isPassing ? CircleCheck : CircleX}>
            {isPassing ? 'Passes' : 'Fails'}
          </Badge>
        )}
      </header>
      <p className="suite-figure numeric">
        <b>{shownRate === undefined ? '–' : formatPercent(shownRate)}</b>
        {result.passed.toLocaleString('en-US')} of{' '}
        {plural(isRunning ? result.answered : planned, 'sample')}
      </p>
      <RateBar bare rate={result.rate} tone={arm === plan.arms.length - 1 ? 'accent' : 'neutral'} />
      <p className="suite-card-note numeric">
        {result.rate ? `${formatRate(result.rate)} of answers, 95% interval` : 'No answers'}
        {result.failed > 0 && ` · ${plural(result.failed, 'request')} failed`}
      </p>
    </section>
  );
}

export function DifferenceCard({
  run,
  comparison,
}: {
  run: LiveExperiment;
  comparison: Comparison;
}) {
  const { plan, experiment } = run;
  const [voidedBy] = useMemo(() => voidingReasons(plan), [plan]);
  // With several cases, the cases are the evidence, whatever the temperature.
  const meaningless = Boolean(voidedBy) && plan.cases.length === 1;
  const { difference, verdict } = comparison;
  return (
    <section className="suite-card stack" aria-label="Difference">
      <header className="row">
        <h3 className="spacer">Difference{plan.cases.length > 1 && ', in pairs by case'}</h3>
        {experiment.status !== 'running' && (
          <VerdictBadge verdict={verdict} meaningless={meaningless} />
        )}
      </header>
      <p className="suite-figure numeric">
        <b>{difference ? formatPoints(difference.value) : '–'}</b>
        {difference &&
          `points (${formatPoints(difference.low)} to ${formatPoints(difference.high)})`}
      </p>
      <DifferencePlot difference={difference} meaningless={meaningless} />
    </section>
  );
}

interface ChangeListProps {
  kind: 'Fixed' | 'Broken';
  changes: readonly Change[];
}

/** Each case's calls, from where they went before the edit to where they go with it. */
export function ChangeList({ kind, changes }: ChangeListProps) {
  const tone = kind === 'Fixed' ? 'success' : 'failure';
  return (
    <section
      className="suite-changes"
      aria-label={kind}
      data-tone={changes.length > 0 ? tone : 'neutral'}
    >
      <h3>
        {kind} <span className="numeric">{changes.length}</span>
      </h3>
      {changes.length === 0 && <p className="faint">No case was {kind.toLowerCase()}.</p>}
      <ul>
        <Paged items={changes} pageSize={6}>
          {({ case: index, prompt, expect, instead }) => {
            const ends = [
              instead.isArguments ? missLabel(instead) : instead.choice,
              expect ?? NO_CALL,
            ];
            const [from = '', to = ''] = kind === 'Fixed' ? ends : ends.toReversed();
            return (
              <li key={index} className="row">
                <span className="truncate spacer" title={clip(prompt, 300)}>
                  {clip(prompt, 300)}
                </span>
                <span className="suite-move row">
                  <ChoiceName choice={from} />
                  <ArrowRight aria-label="now" />
                  <ChoiceName choice={to} />
                </span>
              </li>
            );
          }}
        </Paged>
      </ul>
    </section>
  );
}
