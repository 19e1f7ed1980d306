import { LoaderCircle, Square } from 'lucide-react';
import { TOKEN_COUNT_NOTE } from '../../shared/agent/token-count.ts';
import { formatDifference } from '../../shared/experiment/wording.ts';
import type { Gain, Suggestion } from '../../shared/suggestion/suggestion.ts';
import {
  candidateResult,
  outcomeOfSearch,
  requestsSent,
  spendText,
  summaryOf,
  type Outcome,
} from '../../shared/suggestion/wording.ts';
import { clip, plural } from '../../shared/text.ts';
import { WordDiff } from '../edits/word-diff.tsx';
import { Caveats } from '../experiments/caveats.tsx';
import { DifferencePlot, RateBar } from '../experiments/intervals.tsx';
import { VerdictBadge } from '../experiments/verdict-badge.tsx';
import { Button, CopyButton } from '../ui/button.tsx';
import { Badge, Callout, Section, type Tone } from '../ui/display.tsx';

const TONES: Partial<Record<Outcome, Tone>> = {
  stopped: 'failure',
  worse: 'failure',
  cancelled: 'warning',
  unmeasured: 'warning',
  better: 'success',
};

function Status({ suggestion }: { suggestion: Suggestion }) {
  const outcome = outcomeOfSearch(suggestion);
  if (outcome !== 'running')
    return <Callout tone={TONES[outcome]}>{summaryOf(suggestion)}</Callout>;
  const sent = requestsSent(suggestion);
  return (
    <div className="run-progress">
      <p className="row numeric">
        <b className="spacer">{summaryOf(suggestion)}</b>
        <span aria-hidden>
          {sent.toLocaleString('en-US')} of at most {plural(suggestion.mostRequests, 'request')}
        </span>
      </p>
      <progress
        value={sent}
        max={suggestion.mostRequests}
        aria-label="Requests that have come back"
      />
    </div>
  );
}

function HeldOut({ gain, tool, cases }: { gain: Gain; tool: string; cases: number }) {
  const arms = [
    { label: 'Present', tone: 'neutral', ...gain.before },
    { label: 'Suggested', tone: 'accent', ...gain.after },
  ] as const;
  const changes = [
    ...gain.broken.map((label) => ({ label, kind: 'Broken', tone: 'failure' }) as const),
    ...gain.fixed.map((label) => ({ label, kind: 'Fixed', tone: 'success' }) as const),
  ];
  return (
    <Section title={`On ${plural(cases, 'held-out case')}, which the writer never saw`}>
      <div className="suggest-gain">
        <dl>
          {arms.map(({ label, tone, rate, own }) => (
            <div key={label}>
              <dt>{label}</dt>
              <dd>
                <RateBar rate={rate} tone={tone} />
                {own.answered > 0 && (
                  <span className="faint numeric">
                    {own.passed} of {own.answered} right where {tool} is expected
                  </span>
                )}
              </dd>
            </div>
          ))}
        </dl>
        <div className="stack">
          <p className="row numeric">
            <VerdictBadge verdict={gain.verdict} />
            <b>{formatDifference(gain.difference)}</b>
          </p>
          <DifferencePlot difference={gain.difference} />
        </div>
      </div>
      {changes.length > 0 && (
        <ul className="suggest-changes" aria-label="Cases that changed">
          {changes.map(({ label, kind, tone }, index) => (
            <li key={index} className="row">
              <Badge tone={tone}>{kind}</Badge>
              <span className="truncate">{clip(label, 200)}</span>
            </li>
          ))}
        </ul>
      )}
    </Section>
  );
}

function Rounds({ suggestion }: { suggestion: Suggestion }) {
  const { baseline, candidates, best, present, status, searchCases, writer } = suggestion;
  if (!baseline) return null;
  return (
    <Section title={`Rewrites by ${writer}, on ${plural(searchCases, 'search case')}`}>
      <ol className="suggest-rounds">
        <li>
          <span className="faint">Present</span>
          <p>{present || <i className="faint">None</i>}</p>
          <p className="muted numeric">
            {baseline.passed} of {baseline.answered} pass.
          </p>
        </li>
        {candidates.map((candidate) => {
          const { round, text, score, rejection } = candidate;
          const isScoring = status === 'running' && !score && !rejection;
          return (
            <li key={round} data-rejected={rejection !== null}>
              <span className="faint">Round {round}</span>
              <p>{text}</p>
              <p className="muted numeric">
                {round === best?.round && <Badge tone="accent">Best</Badge>}{' '}
                {isScoring ? (
                  <LoaderCircle className="spinning" aria-label="Being scored" />
                ) : (
                  candidateResult(candidate)
                )}
              </p>
            </li>
          );
        })}
      </ol>
    </Section>
  );
}

interface SearchViewProps {
  suggestion: Suggestion;
  onStop: () => void;
}

export function SearchView({ suggestion, onStop }: SearchViewProps) {
  const { status, tool, present, best, gain, heldOutCases, caveats } = suggestion;
  return (
    <div className="suggest stack">
      <div className="suggest-status row">
        <output className="spacer" aria-label="Status">
          <Status suggestion={suggestion} />
        </output>
        {status === 'running' && (
          <Button icon={Square} onClick={onStop}>
            Stop
          </Button>
        )}
      </div>
      {best && status !== 'running' && (
        <Section
          title="Suggested description"
          actions={
            <>
              <span className="run-cost numeric" title={TOKEN_COUNT_NOTE}>
                {best.tokens.before} → <b>{plural(best.tokens.after, 'token')}</b> in each request
              </span>
              <CopyButton label="Copy the description" text={best.description} />
            </>
          }
        >
          <p className="suggest-text">
            <WordDiff before={present} after={best.description} />
          </p>
        </Section>
      )}
      {gain && <HeldOut gain={gain} tool={tool} cases={heldOutCases} />}
      <Rounds suggestion={suggestion} />
      <Caveats notes={caveats} />
      <p className="run-cost numeric">
        <b>Spent</b> {spendText(suggestion)}
      </p>
    </div>
  );
}
