import { Clock, SearchX, X } from 'lucide-react';
import { memo, useDeferredValue, type ComponentType } from 'react';
import { ErrorBoundary } from 'react-error-boundary';
import { stepById } from '../../shared/trace/step-index.ts';
import type { StepKind } from '../../shared/trace/step.ts';
import type { OfferedTool } from '../../shared/trace/tool.ts';
import { StepDuration } from '../content/step-duration.tsx';
import { ForkSettings } from '../debug/branches.tsx';
import { BreakpointToggle } from '../debug/breakpoint-buttons.tsx';
import { statusOf } from '../playback/step-tree.ts';
import { usePlayback } from '../playback/use-player.ts';
import type { PaneProps } from '../state/pane.ts';
import { selectStep, setPlayhead, useView } from '../state/view.ts';
import { Button, IconButton } from '../ui/button.tsx';
import { EmptyState, LoadFailed } from '../ui/display.tsx';
import { KindIcon } from '../ui/step-icons.tsx';
import { QuestionView } from '../asks/question-view.tsx';
import { ApprovalView } from './approval-view.tsx';
import { AttributesDrawer } from './attributes.tsx';
import { PauseView } from './pause-view.tsx';
import { DiscoveryView } from './discovery-view.tsx';
import { GroupView } from './group-view.tsx';
import { ModelView } from './model-view.tsx';
import { InspectorHeader, kindLabel, StatusLabel } from './panel.tsx';
import { StepActions } from './step-actions.tsx';
import type { StepViewProps } from './step-view.ts';
import { ToolView } from './tool-view.tsx';
import { TraceOverview } from './trace-overview.tsx';
import { useStateAt } from './use-state-at.ts';
import { UserView } from './user-view.tsx';
import './inspector.css';

const VIEWS: Record<StepKind, ComponentType<StepViewProps>> = {
  user: UserView,
  discovery: DiscoveryView,
  model: ModelView,
  tool: ToolView,
  approval: ApprovalView,
  pause: PauseView,
  group: GroupView,
};

const StepInspector = memo(function StepInspector({ step, ...props }: StepViewProps) {
  const now = useStateAt(step, props.steps);
  const View = step.asks ? QuestionView : VIEWS[step.kind];
  return (
    <>
      <InspectorHeader
        icon={<KindIcon kind={step.kind} />}
        title={step.kind === 'pause' ? step.label : step.name || 'User'}
        mono={step.kind === 'tool' || step.kind === 'approval'}
        action={
          <>
            {props.onEditTool && <BreakpointToggle step={step} />}
            <IconButton
              icon={X}
              label="Clear the selection"
              shortcut="Esc"
              onClick={() => selectStep(null)}
            />
          </>
        }
      >
        <span>{kindLabel(step, props.steps)}</span>
        {now && step.kind !== 'user' && <StatusLabel status={statusOf(now)} />}
        {now && <StepDuration step={now} />}
        {step.tap && <span title="An MCP tap saw this call too">on {step.tap.server}</span>}
        {step.firstSeq <= (props.trace.fork?.lastSeq ?? 0) && <span>From the parent</span>}
      </InspectorHeader>
      <ForkSettings {...props} step={step} />
      {now ? (
        <ErrorBoundary FallbackComponent={LoadFailed} resetKeys={[step.id]}>
          <View key={step.id} step={now} {...props} />
        </ErrorBoundary>
      ) : (
        <EmptyState icon={Clock} title="This step comes after the playhead">
          <Button onClick={() => setPlayhead(step.endedAt)}>Move the playhead here</Button>
        </EmptyState>
      )}
      {now && props.trace.capture && step.kind !== 'group' && (
        <AttributesDrawer traceId={props.trace.id} step={step} />
      )}
      {now && props.onEditTool && <StepActions {...props} step={step} />}
    </>
  );
});

export function InspectorPane({
  trace,
  steps,
  onEditTool,
}: PaneProps & { onEditTool?: (tool: OfferedTool) => void }) {
  const latest = useView((view) => view.step);
  // In playback the details are rendered in slices, between the frames of the other panes.
  const playing = usePlayback((state) => state.playing);
  const deferred = useDeferredValue(latest);
  const selected = playing ? deferred : latest;
  const step = stepById(steps, selected);
  return (
    <div className="inspector">
      {selected === null && <TraceOverview trace={trace} steps={steps} />}
      {step && <StepInspector trace={trace} steps={steps} step={step} onEditTool={onEditTool} />}
      {selected !== null && !step && (
        <EmptyState icon={SearchX} title="This trace has no such step">
          <Button onClick={() => selectStep(null)}>Show the overview</Button>
        </EmptyState>
      )}
    </div>
  );
}
