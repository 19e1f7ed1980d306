import { Download, RotateCw, Square } from 'lucide-react';
import { useState } from 'react';
import { formatDuration, formatTokens, plural } from '../../shared/text.ts';
import { isLive, type TraceSummary } from '../../shared/trace/summary.ts';
import { FORMAT_NAMES } from '../agents/format-choices.ts';
import { call } from '../data/client.ts';
import { useAction } from '../data/use-action.ts';
import { ForkOrigin } from '../debug/branches.tsx';
import { BreakpointsButton } from '../debug/breakpoint-buttons.tsx';
import { ResumeButton } from '../debug/resume-button.tsx';
import { useRunsHere } from '../runs/use-runs-here.ts';
import type { PaneProps } from '../state/pane.ts';
import { navigate } from '../state/view.ts';
import { useCostLabel } from '../tokens/use-cost.ts';
import { Button, IconButton } from '../ui/button.tsx';
import { Callout, SEVERITY_TONES } from '../ui/display.tsx';
import { STATUSES, StatusIcon } from '../ui/step-icons.tsx';
import { exportTrace } from './trace-files.ts';
import { FindingCounts, SourceBadge } from './trace-marks.tsx';
import { TitleInput, TraceMenu } from './trace-menu.tsx';
import { fullTime } from './when.ts';

function Facts({ trace }: { trace: TraceSummary }) {
  const { agentName, agentPath, model, format } = trace;
  const { label, tone } = STATUSES[trace.status];
  return (
    <ul className="trace-facts" aria-label="Summary">
      <li className="trace-status" data-tone={tone} title={fullTime(trace)}>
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

export function Totals({ trace }: { trace: TraceSummary }) {
  const figures = [
    plural(trace.steps, 'step'),
    trace.startedAt !== null && formatDuration(trace.durationMs),
    trace.tokens !== null && formatTokens(trace.tokens, trace.tokensEstimated),
    useCostLabel(trace),
  ];
  return (
    <div className="trace-totals row numeric">
      <FindingCounts trace={trace} worded />
      <span className="truncate">{figures.filter(Boolean).join(' · ')}</span>
    </div>
  );
}

function Problem({ trace: { problem, status } }: { trace: TraceSummary }) {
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

interface TraceHeaderProps extends PaneProps {
  starting: boolean;
  onRunAgain: () => void;
}

export function TraceHeader({ trace, steps, starting, onRunAgain }: TraceHeaderProps) {
  const [renaming, setRenaming] = useState(false);
  const runsHere = useRunsHere(trace);
  const stop = useAction(() => call('runs.cancel', { id: trace.id }));
  return (
    <header className="trace-header">
      <div className="row">
        {renaming ? (
          <TitleInput trace={trace} onDone={() => setRenaming(false)} />
        ) : (
          <h1>
            <button
              type="button"
              className="truncate"
              title="Rename"
              onClick={() => setRenaming(true)}
            >
              {trace.title}
            </button>
          </h1>
        )}
        <SourceBadge trace={trace} />
        <span className="spacer" />
        <BreakpointsButton steps={steps} />
        <ResumeButton trace={trace} />
        {runsHere && (
          <Button
            icon={Square}
            aria-keyshortcuts="Shift+F5"
            disabled={stop.isPending}
            onClick={() => stop.mutate()}
          >
            Stop
          </Button>
        )}
        {!isLive(trace) && trace.model !== null && (
          <Button icon={RotateCw} disabled={starting} onClick={onRunAgain}>
            Run again
          </Button>
        )}
        <div className="trace-header-icons">
          <IconButton icon={Download} label="Export" onClick={() => void exportTrace(trace.id)} />
          <TraceMenu trace={trace} onRename={() => setRenaming(true)} />
        </div>
      </div>
      <Facts trace={trace} />
      {trace.fork && <ForkOrigin fork={trace.fork} />}
      <Problem trace={trace} />
    </header>
  );
}
