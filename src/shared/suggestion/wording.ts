import { formatDifference } from '../experiment/wording.ts';
import { formatCount, plural } from '../text.ts';
import type { Candidate, Suggestion } from './suggestion.ts';

export type Outcome =
  | 'running'
  | 'cancelled'
  | 'stopped'
  | 'nothing-fails'
  | 'no-improvement'
  | 'unmeasured'
  | 'better'
  | 'worse'
  | 'unclear';

export function outcomeOfSearch({ status, baseline, best, gain }: Suggestion): Outcome {
  if (status !== 'done') return status;
  if (baseline?.failures === 0) return 'nothing-fails';
  return best ? (gain?.verdict ?? 'unmeasured') : 'no-improvement';
}

function activityOf({ stage, candidates, rounds, searchCases, heldOutCases }: Suggestion): string {
  switch (stage) {
    case 'baseline':
      return `Trying the present description on ${plural(searchCases, 'case')}`;
    case 'writing':
      return `Round ${candidates.length + 1} of ${rounds}: waiting for the writer`;
    case 'scoring':
      return `Round ${candidates.length} of ${rounds}: scoring the rewrite`;
    case 'held-out':
      return `Measuring the best rewrite on ${plural(heldOutCases, 'held-out case')}`;
  }
}

/** What the search is doing, or what it found. */
export function summaryOf(suggestion: Suggestion): string {
  const { tool, searchCases, heldOutCases, gain, best, problem } = suggestion;
  const unmeasured = best ? ' The best rewrite so far was not measured: no gain is claimed.' : '';
  const onHeldOut = `${gain && formatDifference(gain.difference)} on ${plural(heldOutCases, 'held-out case')}`;
  switch (outcomeOfSearch(suggestion)) {
    case 'running':
      return activityOf(suggestion);
    case 'cancelled':
      return `The search was cancelled.${unmeasured}`;
    case 'stopped':
      return `${problem ?? 'The search stopped.'}${unmeasured}`;
    case 'nothing-fails':
      return heldOutCases > 0
        ? `Nothing to fix: no failure among the ${searchCases} search cases involves ${tool}. The other ${heldOutCases} were held out and not run; another seed holds out others.`
        : `Nothing to fix: no failure in ${plural(searchCases, 'case')} involves ${tool}.`;
    case 'no-improvement':
      return 'No rewrite beat the present description.';
    case 'unmeasured':
      return 'This rewrite did best on the cases that it was written for. None was held out, so no gain is claimed.';
    case 'better':
      return `The rewrite is better: ${onHeldOut}.`;
    case 'worse':
      return `The rewrite is worse: ${onHeldOut}. Keep the present description.`;
    case 'unclear':
      return `The gain is unclear: ${onHeldOut}. The interval includes no change.`;
  }
}

export function candidateResult({ rejection, score }: Candidate): string {
  if (!score) return rejection ?? 'Not scored.';
  return `${score.passed} of ${score.answered} pass: ${score.fixed.length} fixed, ${score.broken.length} broken.`;
}

export function requestsSent({ spent }: Suggestion): number {
  return spent.writer.requests + spent.model.requests;
}

/** Such as `61 requests, 48.2k tokens in and 1.3k out (the writer: 2.1k in, 160 out)`. */
export function spendText(suggestion: Suggestion): string {
  const { writer, model } = suggestion.spent;
  const total = (field: 'inputTokens' | 'outputTokens') =>
    formatCount(writer[field] + model[field]);
  const share =
    writer.inputTokens > 0
      ? ` (the writer: ${formatCount(writer.inputTokens)} in, ${formatCount(writer.outputTokens)} out)`
      : '';
  const uncounted = writer.uncounted + model.uncounted;
  const gap = uncounted > 0 ? `; the server counted no tokens for ${uncounted} of them` : '';
  return `${plural(requestsSent(suggestion), 'request')}, ${total('inputTokens')} tokens in and ${total('outputTokens')} out${share}${gap}`;
}

/** For the tool's history. */
export function acceptanceNote(suggestion: Suggestion): string {
  const finding = suggestion.gain ? summaryOf(suggestion) : 'Not measured on held-out cases.';
  return `Suggested by ${suggestion.writer}. ${finding}`;
}
