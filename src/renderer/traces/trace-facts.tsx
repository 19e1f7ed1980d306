import { formatDuration, formatTokens, plural } from '../../shared/text.ts';
import type { TraceSummary } from '../../shared/trace/summary.ts';
import { FORMAT_NAMES } from '../agents/format-choices.ts';
import { navigate } from '../state/view.ts';
import { Callout, SEVERITY_TONES } from '../ui/display.tsx';
import { STATUSES, StatusIcon } from '../ui/step-icons.tsx';
import { FindingCounts } from './trace-marks.tsx';
import { fullTime } from './when.ts';

export function TraceFacts({ trace }: { trace: TraceSummary }) {
  const { agentName, agentPath, model, format } = trace;
  const { label, tone } = STATUSES[trace.status];
  return (
    <ul className="trace-facts" aria-label="Summary">
      <li className="trace-status" aria-live="polite" data-tone={tone} title={fullTime(trace)}>
        <StatusIcon status={trace.status} />
        {label}
      </li>
      {agentName && (
        <li title="Agent">
          {agentPath === null ? (
            agentName
          ) : (
            <button type="button" onClick={() => navigate({ page: 'agents', agent: agentPath })}>
              {agentName}
            </button>
          )}
        </li>
      )}
      {model && <li title="Model">{model}</li>}
      {format && <li title="Format">{FORMAT_NAMES[format]}</li>}
    </ul>
  );
}

export function TraceTotals({ trace, cost }: { trace: TraceSummary; cost?: string | null }) {
  const figures = [
    plural(trace.steps, 'step'),
    trace.startedAt !== null && formatDuration(trace.durationMs),
    trace.tokens !== null && formatTokens(trace.tokens, trace.tokensEstimated),
    cost,
  ].filter(Boolean);
  return (
    <div className="trace-totals row numeric" title={figures.join(' · ')}>
      <FindingCounts trace={trace} worded />
      {figures.map((figure, index) => (
        <span key={index} className="trace-figure">
          {index > 0 && ' · '}
          {figure}
        </span>
      ))}
    </div>
  );
}

export function Problem({ trace: { problem, status } }: { trace: TraceSummary }) {
  if (status === 'interrupted') {
    return (
      <Callout tone="warning">
        This run was interrupted: the process that ran it ended first. All that it recorded until
        then is here.
      </Callout>
    );
  }
  return problem && <Callout tone={SEVERITY_TONES[problem.severity]}>{problem.message}</Callout>;
}
