import { Download, RotateCw, Square } from 'lucide-react';
import { useState } from 'react';
import { isLive, type TraceSummary } from '../../shared/trace/summary.ts';
import { useCommands } from '../commands/use-commands.ts';
import { call } from '../data/client.ts';
import { useAction } from '../data/use-action.ts';
import { ForkOrigin } from '../debug/branches.tsx';
import { BreakpointsButton } from '../debug/breakpoint-buttons.tsx';
import { ResumeButton } from '../debug/resume-button.tsx';
import { openExport } from '../export/export-state.ts';
import { RemarksEditor } from '../remarks/remarks-editor.tsx';
import { useRunsHere } from '../runs/use-runs-here.ts';
import type { PaneProps } from '../state/pane.ts';
import { useCostLabel } from '../tokens/use-cost.ts';
import { Button, IconButton } from '../ui/button.tsx';
import { deleteTrace } from './delete-trace.ts';
import { Problem, TraceFacts, TraceTotals } from './trace-facts.tsx';
import { SourceBadge } from './trace-marks.tsx';
import { copyTraceId, TitleInput, TraceMenu } from './trace-menu.tsx';

export function Totals({ trace }: { trace: TraceSummary }) {
  return <TraceTotals trace={trace} cost={useCostLabel(trace)} />;
}

interface TraceHeaderProps extends PaneProps {
  starting: boolean;
  onRunAgain: () => void;
}

export function TraceHeader({ trace, steps, starting, onRunAgain }: TraceHeaderProps) {
  const [renaming, setRenaming] = useState(false);
  const runsHere = useRunsHere(trace);
  const stop = useAction(() => call('runs.cancel', { id: trace.id }));
  const canRerun = !isLive(trace) && trace.model !== null;
  useCommands({
    'trace.rerun': canRerun && !starting && onRunAgain,
    'trace.export': () => openExport(trace.id),
    'trace.rename': () => setRenaming(true),
    'trace.copyId': () => copyTraceId(trace),
    'trace.delete': () => deleteTrace(trace),
  });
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
            busy={stop.isPending}
            onClick={() => stop.mutate()}
          >
            Stop
          </Button>
        )}
        {canRerun && (
          <Button icon={RotateCw} disabled={starting} onClick={onRunAgain}>
            Run again
          </Button>
        )}
        <div className="trace-header-icons">
          <IconButton icon={Download} label="Export" onClick={() => openExport(trace.id)} />
          <TraceMenu trace={trace} onRename={() => setRenaming(true)} />
        </div>
      </div>
      <div className="trace-about">
        <TraceFacts trace={trace} />
        <RemarksEditor trace={trace} />
      </div>
      {trace.fork && <ForkOrigin fork={trace.fork} />}
      <Problem trace={trace} />
    </header>
  );
}
