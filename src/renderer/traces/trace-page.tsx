import { SearchX } from 'lucide-react';
import { isLive, type TraceSummary } from '../../shared/trace/summary.ts';
import { useCommands } from '../commands/use-commands.ts';
import { ComparePane } from '../compare/compare-pane.tsx';
import { ConversationPane } from '../conversation/conversation-pane.tsx';
import { useSteps, useTrace } from '../data/trace-queries.ts';
import { DebugBar } from '../debug/debug-bar.tsx';
import { useRerun } from '../edits/use-rerun.tsx';
import { FindingsPane, findingTotal } from '../findings/findings-pane.tsx';
import { GraphPane } from '../graph/graph-pane.tsx';
import { InspectorPane } from '../inspector/inspector-pane.tsx';
import { openPause } from '../playback/step-tree.ts';
import { Approvals } from '../runs/approvals.tsx';
import { FollowUp } from '../runs/follow-up.tsx';
import { useDocumentTitle } from '../shell/use-document-title.ts';
import type { PaneProps } from '../state/pane.ts';
import { selectStep, useView } from '../state/view.ts';
import { TimelinePane } from '../timeline/timeline-pane.tsx';
import { TokensPane } from '../tokens/tokens-pane.tsx';
import { Boundary } from '../ui/boundary.tsx';
import { EmptyState, Pending } from '../ui/display.tsx';
import { Split } from '../ui/split.tsx';
import { Tabs } from '../ui/tabs.tsx';
import { showView } from './last-view.ts';
import { Totals, TraceHeader } from './trace-header.tsx';
import { useAutomaticSelection } from './use-automatic-selection.ts';
import './trace-page.css';

const VIEW_PANES = {
  graph: GraphPane,
  conversation: ConversationPane,
  compare: ComparePane,
  findings: FindingsPane,
  tokens: TokensPane,
};

const VIEWS = [
  { value: 'graph', label: 'Graph' },
  { value: 'conversation', label: 'Conversation' },
  { value: 'compare', label: 'Compare' },
] as const;

function Views(pane: PaneProps) {
  const view = useView((state) => state.view);
  const resumeFollowing = useAutomaticSelection(pane);
  const Pane = VIEW_PANES[view];
  const { trace } = pane;
  return (
    <>
      <Tabs
        label="Views"
        choices={[
          ...VIEWS,
          { value: 'findings', label: 'Findings', count: findingTotal(trace) },
          { value: 'tokens', label: 'Tokens' },
        ]}
        value={view}
        onChange={showView}
        actions={<Totals trace={trace} />}
      >
        <Boundary>
          <Pane {...pane} />
        </Boundary>
      </Tabs>
      <Boundary>
        {isLive(trace) && <Approvals {...pane} />}
        <DebugBar {...pane} onMove={resumeFollowing} />
        {trace.agentPath !== null && (
          <FollowUp
            trace={trace}
            hidden={view === 'compare' || view === 'tokens'}
            onSend={resumeFollowing}
          />
        )}
      </Boundary>
    </>
  );
}

function Inspector(props: Parameters<typeof InspectorPane>[0]) {
  const step = useView((view) => view.step);
  return (
    <Boundary resetKey={step}>
      <InspectorPane {...props} />
    </Boundary>
  );
}

function Workspace(pane: PaneProps) {
  const rerun = useRerun(pane);
  useCommands({
    'view.graph': () => showView('graph'),
    'view.conversation': () => showView('conversation'),
    'view.compare': () => showView('compare'),
    'view.findings': () => showView('findings'),
    'view.tokens': () => showView('tokens'),
    'step.clear': () => selectStep(null),
  });
  const timeline = (
    <Boundary>
      <TimelinePane {...pane} />
    </Boundary>
  );
  const inspector = <Inspector {...pane} onEditTool={rerun.editTool} />;
  return (
    <>
      <Split name="inspector" side="right" size="35%" minSize={300} minRest={380} pane={inspector}>
        <TraceHeader {...pane} starting={rerun.starting} onRunAgain={rerun.runAgain} />
        <Split name="timeline" side="bottom" size={220} minSize={96} minRest={200} pane={timeline}>
          <Views {...pane} />
        </Split>
      </Split>
      {rerun.dialog}
    </>
  );
}

function LoadedTrace({ trace }: { trace: TraceSummary }) {
  const { data: steps, error } = useSteps(trace);
  const asked = steps && openPause(steps) ? 'Paused:' : 'Approve?';
  useDocumentTitle(trace.status === 'paused' ? `${asked} ${trace.title}` : trace.title);
  if (!steps) return <Pending error={error} />;
  return <Workspace trace={trace} steps={steps} />;
}

export function TracePage({ id }: { id: string }) {
  const { data: trace, error } = useTrace(id);
  if (trace === undefined) return <Pending error={error} />;
  if (trace === null) {
    return (
      <EmptyState icon={SearchX} title="There is no such trace">
        It was deleted, or it is in another data folder. Choose a trace from the list.
      </EmptyState>
    );
  }
  return <LoadedTrace trace={trace} />;
}
