import type { ReactNode } from 'react';
import { TOKEN_COUNT_NOTE } from '../../shared/agent/token-count.ts';
import type { Estimate } from '../../shared/experiment/estimate.ts';
import type { Plan } from '../../shared/experiment/plan.ts';
import type { Sample } from '../../shared/experiment/record.ts';
import type { ArmResult, Results } from '../../shared/experiment/results.ts';
import { NO_CALL } from '../../shared/experiment/tool-keys.ts';
import { formatPercent } from '../../shared/experiment/wording.ts';
import { RateBar } from '../experiments/intervals.tsx';
import { SampleMarks } from '../experiments/sample-marks.tsx';
import type { Tone } from '../ui/display.tsx';
import { ArmLetter } from './arm-letter.tsx';
import { ChoiceName, kindOfChoice } from './choice.tsx';
import { expectedDeed } from './verdict.ts';

/** The same rows for every arm, in an order that does not jump as the counts grow. */
export function choiceRows({ cases }: Plan, { arms }: Results): string[] {
  const expected = cases[0]?.expect ?? NO_CALL;
  const chosen = arms.flatMap(({ choices }) => choices.map(({ choice }) => choice));
  const isTool = (choice: string) => Number(!choice.startsWith('('));
  return [...new Set([expected, ...chosen.toSorted().toSorted((a, b) => isTool(b) - isTool(a))])];
}

interface ChoicesProps {
  plan: Plan;
  result: ArmResult;
  rows: readonly string[];
}

function Choices({ plan, result, rows }: ChoicesProps) {
  const counts = new Map(result.choices.map(({ choice, count }) => [choice, count]));
  return (
    <ul className="choice-bars" aria-label="Choices">
      {rows.map((choice) => {
        const count = counts.get(choice) ?? 0;
        return (
          <li
            key={choice}
            data-choice={kindOfChoice(choice, plan.cases[0]?.expect ?? null)}
            data-empty={count === 0}
          >
            <ChoiceName choice={choice} />
            <span className="choice-track">
              <span style={{ width: `${(count / plan.samples) * 100}%` }} />
            </span>
            <b className="numeric">{count}</b>
          </li>
        );
      })}
    </ul>
  );
}

interface FigureProps {
  name: string;
  title?: string;
  tone?: Tone | false;
  children: ReactNode;
}

function Figure({ name, title, tone, children }: FigureProps) {
  return (
    <div title={title}>
      <dt>{name}</dt>
      <dd data-tone={tone || undefined}>{children}</dd>
    </div>
  );
}

interface TokensProps {
  count: number | null | undefined;
  baseline: number | null | undefined;
  isEstimated?: boolean;
}

function Tokens({ count, baseline, isEstimated }: TokensProps) {
  if (typeof count !== 'number') return '–';
  const change = Math.round(count) - Math.round(baseline ?? count);
  return (
    <>
      {isEstimated && '≈'}
      {Math.round(count).toLocaleString('en-US')}
      {change !== 0 && (
        <small className="token-delta">
          {` ${change > 0 ? '+' : '−'}${Math.abs(change).toLocaleString('en-US')}`}
        </small>
      )}
    </>
  );
}

interface ArmCardProps {
  plan: Plan;
  results: Results;
  index: number;
  rows: readonly string[];
  estimate: Estimate | undefined;
  /** False when the samples are not independent, so that an interval would mislead. */
  showInterval: boolean;
  /** Of this arm. */
  samples: readonly Sample[];
  open: Sample | null;
  onOpen: (sample: Sample) => void;
}

export function ArmCard(props: ArmCardProps) {
  const { plan, results, index, rows, estimate, showInterval, samples, open, onOpen } = props;
  const [arm, result, baseline] = [plan.arms[index], results.arms[index], results.arms[0]];
  if (!arm || !result || !baseline) return null;
  const { rate, passed, answered, validArguments, invalidArguments, unparsed, repaired } = result;
  const isEstimated = samples.some(({ usage }) => usage?.estimated);
  const checked = validArguments + invalidArguments;
  return (
    <section className="trial-card arm-card" aria-label={arm.label}>
      <header className="row">
        <ArmLetter index={index} />
        <h3 className="spacer truncate" title={arm.label}>
          {arm.label}
        </h3>
        {index === 0 && <span className="absent">baseline</span>}
      </header>
      <div className="arm-rate">
        <p>
          <b className="numeric">{rate ? formatPercent(rate.value) : '–'}</b>
          <span className="muted numeric truncate">
            {passed} of {answered} {expectedDeed(plan)}
          </span>
        </p>
        {showInterval && <RateBar rate={rate} tone={index === 0 ? 'neutral' : 'accent'} />}
      </div>
      <Choices plan={plan} result={result} rows={rows} />
      <SampleMarks
        samples={samples}
        planned={plan.samples}
        expect={plan.cases[0]?.expect ?? null}
        open={open}
        onOpen={onOpen}
      />
      <dl className="arm-figures numeric">
        <Figure name="Valid arguments" tone={invalidArguments > 0 && 'failure'}>
          {checked > 0 ? `${validArguments} of ${checked}` : '–'}
        </Figure>
        <Figure name="Parse failures" tone={unparsed > 0 && 'warning'}>
          {unparsed}
          {repaired > 0 && <small className="muted"> · {repaired} repaired</small>}
        </Figure>
        <Figure
          name="Failed requests"
          title="They are in no other figure."
          tone={result.failed > 0 && 'failure'}
        >
          {result.failed}
        </Figure>
        <Figure name="Tool tokens" title={`The tools' part of one request. ${TOKEN_COUNT_NOTE}`}>
          <Tokens
            count={estimate?.arms[index]?.toolTokens}
            baseline={estimate?.arms[0]?.toolTokens}
          />
        </Figure>
        <Figure name="Tokens in" title="The mean of one request.">
          <Tokens
            count={result.inputTokens}
            baseline={baseline.inputTokens}
            isEstimated={isEstimated}
          />
        </Figure>
        <Figure name="Tokens out" title="The mean of one reply.">
          <Tokens
            count={result.outputTokens}
            baseline={baseline.outputTokens}
            isEstimated={isEstimated}
          />
        </Figure>
      </dl>
    </section>
  );
}
