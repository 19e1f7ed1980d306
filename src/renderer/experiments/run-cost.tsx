import { TOKEN_COUNT_NOTE } from '../../shared/agent/token-count.ts';
import { requestCount, type Plan } from '../../shared/experiment/plan.ts';
import { formatTokens, plural } from '../../shared/text.ts';
import { useEstimate } from './use-estimate.ts';
import './experiments.css';

/** What starting the plan would send. Keep `plan` memoised. */
export function RunCost({ plan }: { plan: Plan }) {
  const estimate = useEstimate(plan);
  return (
    <p className="run-cost numeric">
      <b>{plural(requestCount(plan), 'request')}</b>
      {estimate && (
        <span title={`${TOKEN_COUNT_NOTE} Images and replies are not counted.`}>
          {' · '}
          <b>{formatTokens(estimate.inputTokens, true)}</b> in
        </span>
      )}
      {' · no\u00a0tool\u00a0runs'}
    </p>
  );
}
