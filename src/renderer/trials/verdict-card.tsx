import type { Plan } from '../../shared/experiment/plan.ts';
import type { Comparison, Results } from '../../shared/experiment/results.ts';
import { formatPoints } from '../../shared/experiment/wording.ts';
import { plural } from '../../shared/text.ts';
import { DifferencePlot } from '../experiments/intervals.tsx';
import { NO_VERDICT, VERDICTS } from '../experiments/verdict-badge.tsx';
import { verdictSentence } from './verdict.ts';

interface VerdictCardProps {
  plan: Plan;
  results: Results;
  comparison: Comparison;
  voidedBy: string | null;
}

export function VerdictCard({ plan, results, comparison, voidedBy }: VerdictCardProps) {
  const { arm, verdict, difference } = comparison;
  const measured = voidedBy === null ? difference : null;
  const { label, tone, icon: Icon } = measured ? VERDICTS[verdict] : NO_VERDICT;
  const others = results.comparisons.length - 1;
  const method =
    others === 0
      ? 'The 95% interval on the difference. A verdict needs it to miss zero.'
      : `Widened to share a 5% risk with ${plural(others, 'other comparison')}. A verdict needs it to miss zero.`;
  return (
    <section
      className="verdict-card"
      data-tone={tone}
      data-alone={others === 0}
      data-withheld={!measured}
      aria-label={`Verdict on ${plan.arms[arm]?.label}`}
    >
      <span className="verdict-icon">
        <Icon aria-hidden />
      </span>
      <div className="verdict-words">
        <h2>{label}</h2>
        <p>{verdictSentence(plan, results, comparison, voidedBy)}</p>
      </div>
      {measured && (
        <div className="verdict-interval" title={method}>
          <p className="numeric">
            <b>{formatPoints(measured.value)} points</b>
            <span className="muted">
              {others === 0 ? '95%' : 'joint 95%'} interval {formatPoints(measured.low)} to{' '}
              {formatPoints(measured.high)}
            </span>
          </p>
          <DifferencePlot difference={measured} />
        </div>
      )}
    </section>
  );
}
